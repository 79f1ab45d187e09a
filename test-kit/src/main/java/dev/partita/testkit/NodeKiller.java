package dev.partita.testkit;

import dev.partita.internal.model.Claim;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.NodeKilledException;
import dev.partita.internal.springbatch.step.StepObserver;
import dev.partita.internal.springbatch.step.StepOwner;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Observes one run, notes the points that it comes to, and kills the node that comes to the chosen one. */
final class NodeKiller implements StepObserver {

    private static final Duration LONGEST_END = Duration.ofMinutes(2);

    private final Takeovers takeovers;
    private final @Nullable LossPoint chosen;
    private final Map<LossPoint, Integer> occurrences = new HashMap<>();
    private final Map<LossPoint, String> points = new LinkedHashMap<>();

    /** The last point of each step that has not ended. */
    private final IdentityHashMap<FencedStepExecution, Point> running = new IdentityHashMap<>();

    /** It stands for one attempt, or for one manager's hold on the run. */
    private @Nullable StepOwner killed;

    /** @param chosen null for an undisturbed run */
    NodeKiller(Takeovers takeovers, @Nullable LossPoint chosen) {
        this.takeovers = takeovers;
        this.chosen = chosen;
    }

    @Override
    public void reached(FencedStepExecution execution, Point point) {
        boolean due = note(execution, point);
        if (due && execution instanceof Claim.Holder holder) {
            takeovers.takeOver(holder.claim().key());
        } else if (due) {
            execution.owner().reportFailure(new NodeKilledException());
        }
        if (isKilled(execution)) {
            throw new NodeKilledException();
        }
    }

    /** Returns the points so far, in order, each with its description. */
    synchronized Map<LossPoint, String> points() {
        return new LinkedHashMap<>(points);
    }

    synchronized boolean hasKilled() {
        return killed != null;
    }

    /** The run may end before a killed step has let go of its files. */
    synchronized void awaitSteps() throws InterruptedException {
        long deadline = System.nanoTime() + LONGEST_END.toNanos();
        while (!running.isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(
                        "A step has not ended within %d minutes of its run".formatted(LONGEST_END.toMinutes()));
            }
            wait(1_000);
        }
    }

    private synchronized boolean isKilled(FencedStepExecution execution) {
        return execution.owner().equals(killed);
    }

    /** Tells whether this is the chosen point. */
    private synchronized boolean note(FencedStepExecution execution, Point point) {
        Point previous = point == Point.AFTER_END || execution.standsForJob()
                ? running.remove(execution)
                : running.put(execution, point);
        notifyAll();
        LossPoint first = LossPoint.first(execution, point);
        LossPoint here = first.at(occurrences.merge(first, 1, Integer::sum));
        // Nothing happens between a commit and the next transaction.
        if (previous != Point.AFTER_COMMIT || point != Point.BEFORE_TRANSACTION) {
            points.put(here, here.describeIn(execution));
        }
        if (here.equals(chosen)) {
            killed = execution.owner();
        }
        return here.equals(chosen);
    }
}
