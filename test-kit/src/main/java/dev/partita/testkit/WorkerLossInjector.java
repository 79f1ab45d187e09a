package dev.partita.testkit;

import dev.partita.PartitionAttempt;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.LedgerException;
import dev.partita.internal.secret.Mask;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepObserver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Observes the steps of one run, and counts each partition's commits. When a loss is due, it takes the attempt over.
 */
final class WorkerLossInjector implements StepObserver {

    private record Hit(WorkerLoss loss, String partitionName, long partition) {}

    private final PartitionSearch search;
    private final Takeovers takeovers;
    private final List<WorkerLoss> pending;
    private final List<Hit> hits = new ArrayList<>();
    private final Map<String, Integer> commits = new HashMap<>();
    private final FrozenSteps frozen = new FrozenSteps();

    WorkerLossInjector(PartitionSearch search, Takeovers takeovers, List<WorkerLoss> losses) {
        this.search = search;
        this.takeovers = takeovers;
        this.pending = new ArrayList<>(losses);
    }

    @Override
    public void reached(FencedStepExecution step, Point point) {
        if (!(step instanceof PartitionAttempt attempt)) {
            return;
        }
        switch (point) {
            case BEFORE_TRANSACTION -> freezeIfDue(attempt);
            case BEFORE_COMMIT -> cutOffIfDue(attempt);
            case AFTER_COMMIT -> count(attempt);
            case BEFORE_END -> {
                cutOffIfDue(attempt);
                freezeIfDue(attempt);
            }
            default -> {}
        }
    }

    void thaw() throws InterruptedException {
        frozen.thaw();
    }

    /** Tells each loss what became of its partition, and fails if one did not happen. */
    synchronized void settle(String howTheRunEnded) {
        hits.forEach(hit -> hit.loss().happenedTo(hit.partitionName(), search.attempts(hit.partition(), Mask.USUAL)));
        if (!pending.isEmpty()) {
            throw new AssertionError("The run never met %s. No partition committed more than %d chunks. %s"
                    .formatted(
                            pending.get(0),
                            commits.values().stream().max(Integer::compare).orElse(0),
                            howTheRunEnded));
        }
    }

    private synchronized void count(PartitionAttempt attempt) {
        commits.merge(attempt.idempotencyKey(), 1, Integer::sum);
    }

    /** The step must fail here. A business database would go on accepting its chunks until some node closed its checkpoint. */
    private void cutOffIfDue(PartitionAttempt attempt) {
        if (strikeIfDue(attempt, false)) {
            throw new LedgerException(new SQLException("The worker was lost, as the test asked", "57P01"));
        }
    }

    private void freezeIfDue(PartitionAttempt attempt) {
        if (strikeIfDue(attempt, true)) {
            frozen.freezeThisThread();
        }
    }

    private synchronized boolean strikeIfDue(PartitionAttempt attempt, boolean freezing) {
        int committed = commits.getOrDefault(attempt.idempotencyKey(), 0);
        WorkerLoss due = pending.stream()
                .filter(loss -> loss.freezes() == freezing && loss.isDue(attempt.partitionName(), committed))
                .findFirst()
                .orElse(null);
        if (due == null) {
            return false;
        }
        AttemptKey key = ((Claim.Holder) attempt).claim().key();
        if (!takeovers.takeOver(key)) {
            return false;
        }
        pending.remove(due);
        hits.add(new Hit(due, attempt.partitionName(), key.partition()));
        return true;
    }
}
