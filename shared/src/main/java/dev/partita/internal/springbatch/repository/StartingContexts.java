package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.ContextKeys;
import java.lang.ref.WeakReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.SimpleStepHandler;
import org.springframework.batch.core.partition.support.SimpleStepExecutionSplitter;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Works out the context that a new step execution starts from. Spring Batch 6.1 passes it when it creates the execution,
 * but 6.0 sets it afterwards. A node that died in between would leave an execution without its checkpoint, and the step
 * would start over.
 */
final class StartingContexts {

    /** Stands in for the context of a local partition until the splitter stores the partitioner's. */
    private static final String NOT_SET = "partita.contextNotSet";

    /** Weak, because a step that does not start leaves it behind. While it is needed, Spring Batch holds it too. */
    private static final ThreadLocal<@Nullable WeakReference<StepExecution>> lastExecution = new ThreadLocal<>();

    private StartingContexts() {}

    /** Notes a step's last execution, and returns it unless it never got its context. */
    static @Nullable StepExecution noteLast(@Nullable StepExecution last) {
        if (last == null || last.getExecutionContext().containsKey(NOT_SET)) {
            lastExecution.remove();
            return null;
        }
        lastExecution.set(new WeakReference<>(last));
        return last;
    }

    /** Returns the context that the caller is about to set on the execution that it creates. */
    static ExecutionContext of(String step, Class<?> caller) {
        WeakReference<StepExecution> noted = lastExecution.get();
        lastExecution.remove();
        StepExecution last = noted == null ? null : noted.get();
        ExecutionContext earlier = last != null && last.getStepName().equals(step)
                ? new ExecutionContext(last.getExecutionContext())
                : null;
        if (caller == SimpleStepExecutionSplitter.class) {
            return earlier != null ? earlier : new ExecutionContext(Map.of(NOT_SET, true));
        }
        if (caller == SimpleStepHandler.class
                && last != null
                && earlier != null
                && last.getStatus() != BatchStatus.COMPLETED) {
            earlier.remove(ContextKeys.EXECUTED);
            return earlier;
        }
        return new ExecutionContext();
    }
}
