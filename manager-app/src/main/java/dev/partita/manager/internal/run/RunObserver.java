package dev.partita.manager.internal.run;

/** Is told when this manager acquires, executes and ends a run. */
public interface RunObserver {

    /** Used when an observer's library is on the class path but not set up. */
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
