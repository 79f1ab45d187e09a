package dev.partita.manager.internal.run;

/** Follows the runs of this manager. */
public interface RunObserver {

    /** Stands in for an observer whose library is present but not set up. */
    RunObserver NONE = new RunObserver() {};

    /** Called in the transaction of a start, a restart or an adoption. */
    default void acquired(OwnedRun run) {}

    /** Returns what to run in place of the job, on a thread of the manager's own. */
    default Runnable around(OwnedRun run, Runnable job) {
        return job;
    }

    /** Called once the run's end is stored. */
    default void ended(OwnedRun run) {}
}
