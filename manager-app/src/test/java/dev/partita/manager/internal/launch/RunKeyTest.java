package dev.partita.manager.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.TypedParameters;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.manager.internal.launch.RunKeyTable.Recorded;
import dev.partita.manager.internal.launch.RunKeyTable.State;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.boot.context.properties.bind.DefaultValue;

class RunKeyTest {

    private static final String DATE = "2027-01-29";

    record Day(LocalDate date, BigDecimal rate) {}

    record Chunked(
            LocalDate date,
            BigDecimal rate,
            @DefaultValue("10") int chunk,
            @Nullable String branch) {}

    record Rechunked(
            LocalDate date,
            BigDecimal rate,
            @DefaultValue("20") int chunk) {}

    record Coded(String code, int number) {}

    private static final RunKey.Definition UNTYPED = job(null);
    private static final RunKey.Definition DAY = job(Day.class);
    private static final RunKey.Definition CHUNKED = job(Chunked.class);

    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of("0.030", 0.03, true),
                Arguments.of(".03", new BigDecimal("0.0300"), true),
                Arguments.of(4L, "4", true),
                Arguments.of(4.0, 4L, true),
                Arguments.of(1e10, "10000000000", true),
                Arguments.of(new BigDecimal("1E+3"), 1000, true),
                Arguments.of(DATE, LocalDate.parse(DATE), true),
                Arguments.of(DATE, java.sql.Date.valueOf(DATE), true),
                Arguments.of(DATE + "T10:00:00", LocalDateTime.parse(DATE + "T10:00"), true),
                Arguments.of(DATE + "T11:00:00+01:00", Date.from(Instant.parse(DATE + "T10:00:00Z")), true),
                Arguments.of("true", true, true),
                Arguments.of("007", "7", false),
                Arguments.of("007", 7L, false),
                Arguments.of("1e5", "100000", false),
                Arguments.of("1234567890123996.79", "1234567890123996.8", false),
                Arguments.of("25:61 a", "25:61 b", false));
    }

    @ParameterizedTest
    @MethodSource("values")
    void parametersAreComparedAsValues(Object one, Object other, boolean same) {
        assertThat(finds(key(UNTYPED, "x", one), key(UNTYPED, "x", other))).isEqualTo(same);
        assertThat(finds(key(UNTYPED, "x", other), key(UNTYPED, "x", one))).isEqualTo(same);
    }

    @Test
    void aRecordSaysWhatIsTextAndWhatIsANumber() {
        RunKey.Definition coded = job(Coded.class);
        RunKey run = key(coded, "code", "1.10", "number", "007");

        assertThat(finds(key(coded, "code", "1.10", "number", 7), run)).isTrue();
        assertThat(finds(key(coded, "code", "1.1", "number", 7), run)).isFalse();
        assertThat(finds(key(coded, "code", "1.10", "number", "007"), key(UNTYPED, "code", "1.10", "number", "007")))
                .isTrue();
    }

    @Test
    void aStrayParameterMakesANewRunOnlyWithoutARecordOrIfALauncherAddsIt() {
        assertThat(finds(day(DAY, "ticket", "INC1"), day(DAY))).isTrue();
        assertThat(finds(day(DAY), day(DAY, "ticket", "INC1"))).isTrue();
        assertThat(finds(day(UNTYPED, "ticket", "INC1"), day(UNTYPED))).isFalse();
        assertThat(finds(day(UNTYPED), day(UNTYPED, "ticket", "INC1"))).isFalse();
        assertThat(finds(day(DAY, "run.id", 2), day(DAY, "run.id", 1))).isFalse();
    }

    @Test
    void whatNeitherLaunchHasAsIdentifyingDoesNotCount() {
        RunKey run = new RunKey(CHUNKED, withChunk(50), Map.of());

        assertThat(finds(day(CHUNKED), run)).isTrue();
        assertThat(finds(new RunKey(CHUNKED, withChunk(60), Map.of()), run)).isTrue();
        assertThat(finds(day(CHUNKED, "chunk", 50), run)).isTrue();
        assertThat(finds(day(CHUNKED, "chunk", 60), run)).isFalse();
    }

    @Test
    void aRunIsFoundAfterItsRecordHasChanged() {
        assertThat(finds(day(CHUNKED), day(DAY))).isTrue();
        assertThat(finds(day(CHUNKED, "chunk", "10"), day(DAY))).isTrue();
        assertThat(finds(day(CHUNKED, "chunk", 11), day(DAY))).isFalse();
        assertThat(finds(day(CHUNKED, "branch", "north"), day(DAY))).isFalse();
        assertThat(finds(day(DAY), day(CHUNKED, "chunk", 11))).isTrue();
        assertThat(finds(day(UNTYPED), day(CHUNKED))).isTrue();
        assertThat(finds(day(job(Rechunked.class)), day(CHUNKED))).isTrue();
        assertThat(finds(day(job(Rechunked.class), "chunk", 10), day(CHUNKED))).isTrue();
    }

    @Test
    void aRunIsFoundAfterAKeyHasBeenDeclaredChangedOrRemoved() {
        RunKey.Definition byDate = job(Day.class, "date");

        assertThat(finds(day(byDate, "rate", 1), day(DAY))).isTrue();
        assertThat(finds(day(byDate, "date", "2027-01-30"), day(DAY))).isFalse();
        assertThat(finds(day(job(Chunked.class, "date", "chunk"), "rate", 1), day(byDate)))
                .isTrue();
        assertThat(finds(day(DAY), day(byDate))).isTrue();
        assertThat(finds(day(DAY, "rate", 1), day(byDate))).isFalse();
        assertThatThrownBy(key(byDate, "rate", 1)::requireComplete).hasMessageContaining("needs all of those");
    }

    @Test
    void whileManagersDeclareDifferentKeysEachOfThemHolds() {
        RunKey.Definition both =
                new RunKey.Definition("close", List.of(List.of("date"), List.of("batch")), null, name -> false);
        RunKey run = day(both, "batch", 1);

        assertThat(finds(day(both, "batch", 2), run)).isTrue();
        assertThat(finds(day(both), run)).isTrue();
        assertThat(finds(day(both, "batch", 1, "date", "2027-01-30"), run)).isTrue();
        assertThat(finds(day(both, "batch", 2, "date", "2027-01-30"), run)).isFalse();
    }

    @Test
    void aFiringOfAnOlderFormatIsFoundByTheDateThatItNames() {
        assertThat(findsOlderFiring(day(UNTYPED), day(UNTYPED, "scheduledAt", DATE + "T02:00Z")))
                .isTrue();
        assertThat(findsOlderFiring(
                        day(UNTYPED, "scheduledAt", DATE + "T03:00Z"), day(UNTYPED, "scheduledAt", DATE + "T02:00Z")))
                .isFalse();
        assertThat(findsOlderFiring(key(UNTYPED, "x", 1), key(UNTYPED, "x", 1, "scheduledAt", DATE + "T02:00Z")))
                .isFalse();
    }

    @Test
    void aFileCountsByItsContentUnlessItsRunIsPartlyDone() {
        Recorded run = recorded(1, State.HALTED, file("/a", "first"));

        assertThat(file("/b", "first").holderAmong(List.of(run), List.of(), List.of()))
                .isPresent();
        assertThat(file("/a", "second").holderAmong(List.of(run), List.of(), List.of()))
                .isEmpty();
        assertThat(file("/a", "second").holderAmong(List.of(), List.of(run), List.of()))
                .isPresent();
        assertThat(file("/b", "second").holderAmong(List.of(), List.of(run), List.of()))
                .isEmpty();
    }

    @Test
    void ofRunsWithOneKeyTheCompletedOneComesFirstAndTheAbandonedLast() {
        RunKey key = day(DAY);
        List<Recorded> runs = List.of(
                recorded(1, State.COMPLETED, key), recorded(2, State.HALTED, key), recorded(3, State.ABANDONED, key));

        for (int first = 0; first < runs.size(); first++) {
            assertThat(key.holderAmong(runs.subList(first, runs.size()), List.of(), List.of())
                            .map(EarlierRun::id))
                    .contains(first + 1L);
        }
    }

    @Test
    void noValueIsStored() {
        assertThat(Sql.JSON.writeValueAsString(day(DAY, "password", "hunter2").versions()))
                .doesNotContain("hunter2", DATE, "0.03");
    }

    /** Also checks that the lookups would bring a run up if it matches. */
    private static boolean finds(RunKey launch, RunKey earlier) {
        boolean found = launch.holderAmong(List.of(recorded(1, State.COMPLETED, earlier)), List.of(), List.of())
                .isPresent();
        if (found) {
            assertThat(launch.lookups())
                    .anyMatch(wanted -> earlier.versions().stream()
                            .anyMatch(version -> wanted.entrySet().stream()
                                    .allMatch(entry -> Stream.ofNullable(
                                                    version.parameters().get(entry.getKey()))
                                            .anyMatch(stored -> stored.value()
                                                    .equals(entry.getValue().value())))));
        }
        return found;
    }

    @Test
    void aTextThatMayBeAnotherMonthIsNeverTakenForTheRunInSilence() {
        List<Recorded> january = List.of(recorded(1, State.COMPLETED, key(UNTYPED, "period", "2027.1")));

        assertThat(key(UNTYPED, "period", "2027.10").holderAmong(january, List.of(), List.of()))
                .hasValueSatisfying(holder -> assertThat(holder.has(EarlierRun.Fact.MAY_BE_OTHER_WORK))
                        .isTrue());
        assertThat(key(UNTYPED, "period", "2027.1").holderAmong(january, List.of(), List.of()))
                .hasValueSatisfying(holder -> assertThat(holder.has(EarlierRun.Fact.MAY_BE_OTHER_WORK))
                        .isFalse());
    }

    private static boolean findsOlderFiring(RunKey launch, RunKey firing) {
        Recorded run =
                new Recorded(1, State.COMPLETED, false, UNTYPED.versionsOfOlderRun(firing.parameters(), Map.of()));
        return launch.holderAmong(List.of(run), List.of(), List.of()).isPresent();
    }

    private static Recorded recorded(long run, State state, RunKey key) {
        return new Recorded(run, state, false, key.versions());
    }

    private static RunKey.Definition job(@Nullable Class<? extends Record> type, String... key) {
        return new RunKey.Definition(
                "close",
                key.length == 0 ? List.of() : List.of(List.of(key)),
                type == null ? null : TypedParameters.of(type),
                "run.id"::equals);
    }

    private static JobParameters withChunk(long chunk) {
        return new JobParametersBuilder(day(CHUNKED).parameters())
                .addLong("chunk", chunk, false)
                .toJobParameters();
    }

    private static RunKey file(String path, String content) {
        return new RunKey(
                UNTYPED,
                key(UNTYPED, "file", path).parameters(),
                Map.of("file", new FileContents.File(Path.of(path), content)));
    }

    private static RunKey day(RunKey.Definition job, Object... more) {
        return key(
                job,
                Stream.concat(Stream.of("date", DATE, "rate", "0.03"), Stream.of(more))
                        .toArray());
    }

    private static RunKey key(RunKey.Definition job, Object... namesAndValues) {
        JobParametersBuilder parameters = new JobParametersBuilder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            parameters.addJobParameter(
                    LaunchParameters.parameter((String) namesAndValues[i], namesAndValues[i + 1], true));
        }
        return new RunKey(job, parameters.toJobParameters(), Map.of());
    }
}
