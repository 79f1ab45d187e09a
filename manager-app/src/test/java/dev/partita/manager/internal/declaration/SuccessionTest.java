package dev.partita.manager.internal.declaration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.declaration.DeclarationTable.Row;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Times are in seconds, and it is now 1,000. */
class SuccessionTest {
    private static final int NOW = 1_000;

    @Test
    void aManagerWithOlderSettingsEndsNothingByBeingTheOnlyOneAlive() {
        Row old = row("old", 0, "UP", 0, NOW);
        for (String status : List.of("LOST", "GONE")) {
            var succession = succession(old, List.of(row("new", 100, status, 100, 200)));

            assertThat(succession.predecessor()).isEmpty();
            assertThat(succession.outdated()).isEmpty();
        }
    }

    @Test
    void aManagerThatRestartsWithOlderSettingsTakesItsOwnPlace() {
        Row itsOwn = row("old", 0, "LOST", 0, 990);
        Row crashed = row("new", 100, "LOST", 100, 200);
        var succession = succession(row("old", 0, "UP", 995, NOW), List.of(crashed, itsOwn));

        assertThat(succession.predecessor()).contains(itsOwn);
        assertThat(succession.outdated()).isEmpty();
    }

    @Test
    void aRollbackTakesThePlaceOfTheManagerWithTheNewSettings() {
        Row canary = row("new", 100, "GONE", 100, 990);
        var succession = succession(row("old", 0, "UP", 995, NOW), List.of(row("old", 0, "UP", 0, NOW), canary));

        assertThat(succession.predecessor()).contains(canary);
    }

    @Test
    void newSettingsEndThoseOfAllManagersThatHadGoneBeforeButNotOfALiveOne() {
        List<Row> others =
                List.of(row("old", 0, "GONE", 0, 990), row("old", 0, "LOST", 5, 980), row("old", 0, "UP", 9, 994));

        assertThat(succession(row("new", 995, "UP", 995, NOW), others).outdated())
                .isEqualTo(others.subList(0, 2));
    }

    @Test
    void aManagerThatShutsDownAfterItsSuccessorHasStartedHasTimeToRestart() {
        Row longGone = row("old", 0, "GONE", 0, 870);
        List<Row> others = List.of(longGone, row("old", 0, "GONE", 0, 890), row("old", 0, "LOST", 0, 870));
        var succession = succession(row("new", 800, "UP", 800, NOW), others);

        assertThat(succession.predecessor()).isEmpty();
        assertThat(succession.outdated()).containsExactly(longGone);
    }

    @Test
    void oldSettingsThatComeBackEndNoSafeguardHoweverLongItsManagerIsDown() {
        for (String status : List.of("LOST", "GONE")) {
            Row down = row("new key=date secret=pin", 100, status, 100, 200);
            for (String old : List.of("old", "old key=date", "old key=file secret=pin")) {
                for (int since : new int[] {0, 995}) {
                    var succession = succession(row(old, 0, since, "UP", 995, NOW), List.of(down));

                    assertThat(succession.predecessor()).isEmpty();
                    assertThat(succession.outdated()).isEmpty();
                    assertThat(succession.kept()).containsExactly(down);
                }
            }
        }
    }

    @Test
    void aManagerWithNoSafeguardEndsNoneEvenIfItsSettingsWereNeverSeen() {
        Row down = row("old key=date", 0, "GONE", 0, 200);

        assertThat(succession(row("bare", 995, "UP", 995, NOW), List.of(down)).kept())
                .containsExactly(down);
    }

    @Test
    void aSafeguardGivesWayToNewSettingsAndToOldOnesThatIncludeIt() {
        Row down = row("middle key=date", 100, "GONE", 100, 200);

        for (Row own :
                List.of(row("new key=file", 995, "UP", 995, NOW), row("old key=date secret=pin", 0, "UP", 995, NOW))) {
            assertThat(succession(own, List.of(down)).predecessor()).contains(down);
            assertThat(succession(own, List.of(down)).kept()).isEmpty();
        }
    }

    /** A value's safeguards are its words after the first. */
    private static Succession succession(Row own, List<Row> others) {
        return new Succession(
                own, others, row -> Stream.of(row.value().split(" ")).skip(1).collect(Collectors.toSet()));
    }

    private static Row row(String value, int since, String status, int startedAt, int heardAt) {
        return row(value, since, since, status, startedAt, heardAt);
    }

    private static Row row(String value, int firstSeen, int since, String status, int startedAt, int heardAt) {
        return new Row(
                0,
                NodeId.random(3),
                "manager",
                status,
                Instant.ofEpochSecond(startedAt),
                Instant.ofEpochSecond(heardAt),
                "job close",
                value,
                Instant.ofEpochSecond(since),
                Instant.ofEpochSecond(firstSeen),
                Instant.ofEpochSecond(NOW));
    }
}
