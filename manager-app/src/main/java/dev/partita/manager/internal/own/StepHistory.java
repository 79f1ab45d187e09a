package dev.partita.manager.internal.own;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.fence.Replay;
import dev.partita.internal.ledger.StepTable;
import dev.partita.internal.ledger.Tenure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;

/**
 * Answers a job's questions about earlier executions of its steps, so that an adoption looks like no interruption at
 * all: it spends no start limit, and what had ended keeps its outcome, even a step that may start if complete.
 */
final class StepHistory {

    private final Tenure tenure;
    private final JobExecution current;
    private final StepTable steps;
    private final JobRepository plain;
    private final Set<String> replayed = ConcurrentHashMap.newKeySet();

    StepHistory(Tenure tenure, JobExecution current, StepTable steps, JobRepository plain) {
        this.tenure = tenure;
        this.current = current;
        this.steps = steps;
        this.plain = plain;
    }

    Optional<StepExecution> last(String name) {
        List<StepTable.Entry> history = steps.history(tenure.run(), name);
        if (history.isEmpty()) {
            return Optional.empty();
        }
        StepTable.Entry last = history.get(history.size() - 1);
        StepExecution stored = requireNonNull(plain.getStepExecution(last.id()));
        boolean endedUnderFormerOwner = last.jobExecutionId() >= tenure.launch()
                && last.jobExecutionId() != current.getId()
                && !last.handedOver();
        if (!endedUnderFormerOwner) {
            return Optional.of(stored);
        }
        if (!replayed.add(name)) {
            // A flow that loops has come back to the step. Within one execution, that starts it afresh.
            return Optional.empty();
        }
        current.addStepExecution(stored);
        return Optional.of(new Replay(stored));
    }

    long starts(String name) {
        return steps.history(tenure.run(), name).stream()
                .filter(entry -> !entry.handedOver())
                .count();
    }
}
