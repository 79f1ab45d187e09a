package dev.partita.worker.internal.attempt;

import dev.partita.internal.ledger.partition.Ending;
import java.util.function.Supplier;

/** Wraps every attempt, on the thread that runs it. An observer must not throw, and must be cheap. */
public interface AttemptObserver {

    /** Used when an observer's library is on the class path but not set up. */
    AttemptObserver NONE = (attempt, work) -> work.get();

    /** Does the work, which never throws, and returns its result. */
    Ending observe(Attempt attempt, Supplier<Ending> work);
}
