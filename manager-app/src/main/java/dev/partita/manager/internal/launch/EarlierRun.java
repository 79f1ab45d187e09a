package dev.partita.manager.internal.launch;

import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.RunKeyTable.State;
import java.util.HashSet;
import java.util.Set;

/** A run that a launch may mean, with all that {@link LaunchDecision} needs to know of it. */
public record EarlierRun(long id, State state, FoundBy foundBy, Set<Fact> facts) {

    public enum FoundBy {
        /** It has the key of the launch's parameters. */
        KEY,
        /** The job has an incrementer, and the run was launched with the same parameter {@code firing}. */
        FIRING,
        /** The job has an incrementer, and nothing says which run is meant. This one is the most likely. */
        LAST_RUN,
        /** An earlier execution of the same JobStep has launched it. */
        JOB_STEP
    }

    public enum Fact {
        PURGED,
        /** Spring Batch ran it alone, and it has not been restarted since. */
        WITHOUT_PARTITA,
        /** Its identifying parameters outside the key are not the launch's. */
        OTHER_VALUES,
        /** Managers declare different keys for the job. */
        KEYS_DIFFER,
        /** It differs in a parameter that the job does not declare, which may be the business date. */
        MAY_BE_OTHER_WORK,
        /** The process that launched it is gone. */
        LAUNCHER_LOST,
        /** The process or the JobStep that launched it has not had its outcome. */
        OUTCOME_UNSEEN,
        /** The process that launched it has launched another run too, which has not completed. */
        LAUNCHER_HAS_UNFINISHED_RUN,
        /** The job prevents restarts, or the caller has asked for its next instance. */
        NOT_TO_RESTART
    }

    public static EarlierRun of(Run run, FoundBy foundBy) {
        return new EarlierRun(run.id(), State.of(run.status().name()), foundBy, Set.of());
    }

    public boolean has(Fact fact) {
        return facts.contains(fact);
    }

    /** Returns a copy that also has the fact, if that holds. */
    public EarlierRun with(Fact fact, boolean holds) {
        Set<Fact> more = new HashSet<>(facts);
        more.add(fact);
        return holds ? new EarlierRun(id, state, foundBy, Set.copyOf(more)) : this;
    }
}
