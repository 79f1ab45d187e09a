package dev.partita.manager.internal.launch;

import dev.partita.manager.internal.launch.EarlierRun.Fact;
import dev.partita.manager.internal.launch.RunKeyTable.State;
import org.jspecify.annotations.Nullable;

/** What a launch comes to, given who asks and the earlier run that it may mean. It reads and stores nothing. */
public enum LaunchDecision {
    /** Create a new run. */
    LAUNCH,
    RESTART,
    /** Give the caller the earlier run, which is going. */
    FOLLOW,
    /** Give the caller the earlier run's outcome, and run nothing. */
    REPORT,
    REFUSE;

    public enum Caller {
        /** Wants a run that does not exist yet: a plain launch, or a schedule. */
        NEW_RUN,
        /** Wants the work done once, and may ask again. */
        ENSURE,
        /** Calls the JobOperator from one of Boot's runners, in a process that may replace one that was lost. */
        RUNNER,
        /** Calls it from {@code main}, after the runners. */
        MAIN,
        /** Calls it from anywhere else. */
        JOB_OPERATOR
    }

    public static LaunchDecision of(Caller caller, @Nullable EarlierRun run) {
        if (run == null) {
            return LAUNCH;
        }
        return switch (run.foundBy()) {
            case KEY -> byKey(caller, run);
            case LAST_RUN -> byLastRun(caller, run);
            case FIRING -> run.has(Fact.PURGED) ? REFUSE : goOnWith(run);
            case JOB_STEP -> byJobStep(run);
        };
    }

    private static LaunchDecision byKey(Caller caller, EarlierRun run) {
        boolean inDoubt = run.has(Fact.MAY_BE_OTHER_WORK) || (run.has(Fact.KEYS_DIFFER) && run.has(Fact.OTHER_VALUES));
        // An abandoned run frees its key, but a repeated cron job must not do again what an operator has given up.
        if (run.state() == State.ABANDONED && (caller == Caller.NEW_RUN || inDoubt || run.has(Fact.OTHER_VALUES))) {
            return LAUNCH;
        }
        // To take a doubtful run for this launch's might lose a day in silence.
        if (caller == Caller.NEW_RUN || inDoubt || run.has(Fact.PURGED)) {
            return REFUSE;
        }
        // Only its restart can tell what a stock process has left behind, and refuses if need be.
        if (run.has(Fact.WITHOUT_PARTITA)) {
            return RESTART;
        }
        boolean takesIt = switch (run.state()) {
            case HALTED -> true;
            case GOING -> mayRepeat(caller) || run.has(Fact.LAUNCHER_LOST);
            case COMPLETED -> mayRepeat(caller) || (caller == Caller.MAIN && run.has(Fact.OUTCOME_UNSEEN));
            case ABANDONED -> caller == Caller.ENSURE;
        };
        return takesIt ? goOnWith(run) : REFUSE;
    }

    private static LaunchDecision byLastRun(Caller caller, EarlierRun run) {
        // The caller may replace the run's launcher, or be the next firing. To report the run would lose the next
        // firing's work, and to launch another would post a replacement's twice. Unfinished work shows that it is the
        // former.
        if (run.state() == State.COMPLETED && run.has(Fact.OUTCOME_UNSEEN)) {
            return run.has(Fact.LAUNCHER_HAS_UNFINISHED_RUN) ? REPORT : REFUSE;
        }
        return switch (run.state()) {
            case GOING -> mayRepeat(caller) || run.has(Fact.LAUNCHER_LOST) ? FOLLOW : LAUNCH;
            case HALTED -> run.has(Fact.NOT_TO_RESTART) ? LAUNCH : RESTART;
            case COMPLETED, ABANDONED -> LAUNCH;
        };
    }

    /** The restart of an abandoned child is refused, unless a replacement has its parameters. */
    private static LaunchDecision byJobStep(EarlierRun child) {
        return switch (child.state()) {
            case GOING -> FOLLOW;
            case COMPLETED -> REPORT;
            case HALTED, ABANDONED -> child.has(Fact.OUTCOME_UNSEEN) ? REPORT : RESTART;
        };
    }

    private static boolean mayRepeat(Caller caller) {
        return caller == Caller.ENSURE || caller == Caller.RUNNER;
    }

    private static LaunchDecision goOnWith(EarlierRun run) {
        return switch (run.state()) {
            case GOING -> FOLLOW;
            case HALTED -> RESTART;
            case COMPLETED, ABANDONED -> REPORT;
        };
    }
}
