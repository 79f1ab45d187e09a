package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.Internals;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.CompositeStepExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/** Lets an exception from an {@code afterStep} listener fail the partition. Spring Batch would only log it. */
final class ListenerGuard implements StepExecutionListener {

    private final CompositeStepExecutionListener listeners = new CompositeStepExecutionListener();

    private ListenerGuard(List<?> original) {
        original.forEach(listener -> listeners.register((StepExecutionListener) listener));
    }

    static void installIn(Step step) {
        var composite = Internals.field(step, "stepExecutionListener", CompositeStepExecutionListener.class);
        List<?> original = Internals.field(composite, "list.list", List.class);
        if (!original.isEmpty()) {
            composite.setListeners(new StepExecutionListener[] {new ListenerGuard(original)});
        }
    }

    @Override
    public void beforeStep(StepExecution execution) {
        listeners.beforeStep(execution);
    }

    @Override
    public @Nullable ExitStatus afterStep(StepExecution execution) {
        try {
            return listeners.afterStep(execution);
        } catch (RuntimeException e) {
            if (execution instanceof PartitionExecution) {
                execution.addFailureException(e);
            }
            throw e;
        }
    }
}
