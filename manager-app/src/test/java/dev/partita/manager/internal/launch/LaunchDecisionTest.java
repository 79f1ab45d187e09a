package dev.partita.manager.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.manager.internal.launch.EarlierRun.Fact;
import dev.partita.manager.internal.launch.EarlierRun.FoundBy;
import dev.partita.manager.internal.launch.LaunchDecision.Caller;
import dev.partita.manager.internal.launch.RunKeyTable.State;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LaunchDecisionTest {

    @ParameterizedTest
    @EnumSource
    void withoutAnEarlierRunEveryCallerLaunches(Caller caller) {
        assertThat(LaunchDecision.of(caller, null)).isEqualTo(LaunchDecision.LAUNCH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Found by | Caller       | Facts                                       | Going   Halted  Completed Abandoned
            KEY        | NEW_RUN      |                                             | REFUSE  REFUSE  REFUSE    LAUNCH
            KEY        | NEW_RUN      | WITHOUT_PARTITA                             | REFUSE  REFUSE  REFUSE    LAUNCH
            KEY        | ENSURE       |                                             | FOLLOW  RESTART REPORT    REPORT
            KEY        | ENSURE       | OTHER_VALUES                                | FOLLOW  RESTART REPORT    LAUNCH
            KEY        | ENSURE       | KEYS_DIFFER                                 | FOLLOW  RESTART REPORT    REPORT
            KEY        | ENSURE       | KEYS_DIFFER OTHER_VALUES                    | REFUSE  REFUSE  REFUSE    LAUNCH
            KEY        | ENSURE       | MAY_BE_OTHER_WORK                           | REFUSE  REFUSE  REFUSE    LAUNCH
            KEY        | ENSURE       | PURGED WITHOUT_PARTITA                      | REFUSE  REFUSE  REFUSE    REFUSE
            KEY        | ENSURE       | WITHOUT_PARTITA                             | RESTART RESTART RESTART   RESTART
            KEY        | RUNNER       |                                             | FOLLOW  RESTART REPORT    REFUSE
            KEY        | RUNNER       | MAY_BE_OTHER_WORK                           | REFUSE  REFUSE  REFUSE    LAUNCH
            KEY        | MAIN         |                                             | REFUSE  RESTART REFUSE    REFUSE
            KEY        | MAIN         | LAUNCHER_LOST OUTCOME_UNSEEN                | FOLLOW  RESTART REPORT    REFUSE
            KEY        | JOB_OPERATOR |                                             | REFUSE  RESTART REFUSE    REFUSE
            KEY        | JOB_OPERATOR | LAUNCHER_LOST OUTCOME_UNSEEN                | FOLLOW  RESTART REFUSE    REFUSE
            FIRING     | RUNNER       |                                             | FOLLOW  RESTART REPORT    REPORT
            FIRING     | MAIN         | OUTCOME_UNSEEN NOT_TO_RESTART               | FOLLOW  RESTART REPORT    REPORT
            FIRING     | RUNNER       | PURGED                                      | REFUSE  REFUSE  REFUSE    REFUSE
            LAST_RUN   | ENSURE       |                                             | FOLLOW  RESTART LAUNCH    LAUNCH
            LAST_RUN   | RUNNER       |                                             | FOLLOW  RESTART LAUNCH    LAUNCH
            LAST_RUN   | RUNNER       | NOT_TO_RESTART                              | FOLLOW  LAUNCH  LAUNCH    LAUNCH
            LAST_RUN   | RUNNER       | OUTCOME_UNSEEN                              | FOLLOW  RESTART REFUSE    LAUNCH
            LAST_RUN   | RUNNER       | OUTCOME_UNSEEN LAUNCHER_HAS_UNFINISHED_RUN  | FOLLOW  RESTART REPORT    LAUNCH
            LAST_RUN   | MAIN         |                                             | LAUNCH  RESTART LAUNCH    LAUNCH
            LAST_RUN   | MAIN         | LAUNCHER_LOST OUTCOME_UNSEEN                | FOLLOW  RESTART REFUSE    LAUNCH
            JOB_STEP   | JOB_OPERATOR |                                             | FOLLOW  RESTART REPORT    RESTART
            JOB_STEP   | JOB_OPERATOR | OUTCOME_UNSEEN                              | FOLLOW  REPORT  REPORT    REPORT
            """)
    void theEarlierRunsStateDecides(FoundBy foundBy, Caller caller, @Nullable String facts, String expected) {
        Set<Fact> known = facts == null
                ? Set.of()
                : Stream.of(facts.split(" ")).map(Fact::valueOf).collect(Collectors.toSet());

        assertThat(Stream.of(State.GOING, State.HALTED, State.COMPLETED, State.ABANDONED)
                        .map(state -> LaunchDecision.of(caller, new EarlierRun(1, state, foundBy, known))
                                .name()))
                .containsExactly(expected.split(" +"));
    }
}
