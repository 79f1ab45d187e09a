package dev.partita.worker.internal.execute;

import dev.partita.internal.model.Claim;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.report.OutcomeRecorder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempts that have been claimed and wait for a slot, in order. The lock of {@link Slots} guards it. */
final class Backlog {
    private static final Duration SUSPECT_DELAY = Duration.ofMillis(500);

    private final OutcomeRecorder recorder;
    private final Deque<Attempt> waiting = new ArrayDeque<>();

    Backlog(OutcomeRecorder recorder) {
        this.recorder = recorder;
    }

    int size() {
        return waiting.size();
    }

    /** Keeps one suspect partition per worker, so that a crash counts against that one alone. */
    void add(Claim claim, Collection<Attempt> running) {
        if (claim.failureCounts().suspect()
                && Stream.concat(running.stream(), waiting.stream())
                        .anyMatch(attempt -> attempt.claim().failureCounts().suspect())) {
            recorder.handBack(claim, SUSPECT_DELAY);
        } else {
            waiting.add(new Attempt(claim));
        }
    }

    /** Puts an attempt first whose shared transaction has rolled back. */
    void runAgainAlone(Attempt attempt) {
        attempt.runAgainAlone();
        waiting.addFirst(attempt);
    }

    @Nullable
    Attempt takeNext() {
        return waiting.poll();
    }

    boolean nextMayShareWith(Attempt attempt) {
        Attempt next = waiting.peek();
        return next != null
                && next.mayShareTransaction()
                && next.claim().settings().plan() == attempt.claim().settings().plan()
                && next.claim().jobExecutionId() == attempt.claim().jobExecutionId();
    }

    void handBack(Predicate<Attempt> which) {
        for (Iterator<Attempt> all = waiting.iterator(); all.hasNext(); ) {
            Attempt attempt = all.next();
            if (which.test(attempt)) {
                all.remove();
                recorder.handBack(attempt.claim(), Duration.ZERO);
            }
        }
    }
}
