package dev.partita.manager.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.RunRules;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeclaredJobRulesTest {
    private static final RunRules NONE = RunRules.of("close");

    @Test
    void theCombinedRulesBreakNoManagersOwn() {
        DeclaredJobRules rules = DeclaredJobRules.combine(declared(
                NONE,
                NONE.keyedBy("date").secret("pin").lateAfter(Duration.ofHours(2)),
                NONE.oneAtATime().secret("iban", "pin").lateAfter(Duration.ofHours(1))));

        assertThat(rules.key()).containsExactly("date");
        assertThat(rules.oneAtATime()).isTrue();
        assertThat(rules.deadline()).hasHours(1);
        assertThat(rules.secretParameters()).containsExactlyInAnyOrder("pin", "iban");
    }

    @Test
    void aDayWaitsForWhatAnyManagerHasDeclared() {
        DeclaredJobRules rules = DeclaredJobRules.combine(declared(
                NONE,
                NONE.day("date").inAnyOrder().needs("load"),
                NONE.day("date").needs("rates:month")));

        assertThat(rules.day())
                .isEqualTo(new DayRules(
                        "date",
                        null,
                        true,
                        List.of(new DayRules.Need("load", false), new DayRules.Need("rates", true))));
    }

    @Test
    void differentKeysAllHoldAndTheOrderOfTheirNamesMakesNoDifference() {
        assertThat(DeclaredJobRules.keysOf(declared(
                        NONE, NONE.keyedBy("region", "date"), NONE.keyedBy("date"), NONE.keyedBy("date", "region"))))
                .containsExactly(List.of("date", "region"), List.of("date"));
    }

    private static List<DeclaredJobRules> declared(RunRules... rules) {
        return Stream.of(rules)
                .map(one -> new DeclaredJobRules(
                        one.key(),
                        one.isOneAtATime(),
                        one.deadline(),
                        one.secretParameters(),
                        DayRules.of("close", one.declaredDay())))
                .toList();
    }
}
