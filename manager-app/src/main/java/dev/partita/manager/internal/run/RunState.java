package dev.partita.manager.internal.run;

/** How far a manager still owns a run. It only ever moves down this list. */
enum RunState {
    OWNED,

    /** The manager is shutting down. Its steps end at their next checkpoint, and completed work is still stored. */
    HANDING_OVER,

    /** The manager stores nothing more. Unless the run has ended, some manager adopts it. */
    RELEASED
}
