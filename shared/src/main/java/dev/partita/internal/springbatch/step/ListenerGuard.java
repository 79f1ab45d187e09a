package dev.partita.internal.springbatch.step;

import dev.partita.PartitionAttempt;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.PrivateFields;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.CompositeStepExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * Stands in for a step's listeners. It lets an exception from {@code afterStep} fail a partition, which Spring Batch
 * would only log, and refuses a writer that is a listener in order to write after its chunk has committed.
 */
final class ListenerGuard implements StepExecutionListener {

    private final CompositeStepExecutionListener listeners = new CompositeStepExecutionListener();

    private final List<?> original;

    private final @Nullable StepDatabase database;

    private ListenerGuard(List<?> original, @Nullable StepDatabase database) {
        this.database = database;
        this.original = List.copyOf(original);
        original.forEach(listener -> listeners.register((StepExecutionListener) listener));
    }

    /** @param database null unless it is a chunk or tasklet step */
    static void installIn(Step step, @Nullable StepDatabase database) {
        var composite = PrivateFields.get(step, "stepExecutionListener", CompositeStepExecutionListener.class);
        List<?> original = PrivateFields.get(composite, "list.list", List.class);
        if (!original.isEmpty() || (database != null && database.business() != null)) {
            composite.setListeners(new StepExecutionListener[] {new ListenerGuard(original, database)});
        }
    }

    @Override
    public void beforeStep(StepExecution execution) {
        if (database != null && execution instanceof FencedStepExecution fenced) {
            // From here on, an outage of its business database is no failure of the step.
            fenced.commitIn(database);
        }
        // First, because a step-scoped listener may be built from what an earlier one puts in the context.
        listeners.beforeStep(execution);
        if (execution instanceof FencedStepExecution
                && original.stream().map(JobStructure::withoutProxies).anyMatch(ListenerGuard::writesAfterCommit)) {
            throw new IllegalStateException(
                    ("Step '%s' is refused, because its ChunkTaskExecutorItemWriter writes a chunk"
                                    + " after its checkpoint has committed, so an interruption would lose it. Give the step the"
                                    + " writer itself, and partition it for speed.")
                            .formatted(execution.getStepName()));
        }
    }

    /** By name, because Spring Batch 6.1 moved the class to another package. */
    private static boolean writesAfterCommit(Object listener) {
        return Stream.<Class<?>>iterate(listener.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().startsWith("org.springframework.batch.")
                        && type.getSimpleName().equals("ChunkTaskExecutorItemWriter"));
    }

    @Override
    public @Nullable ExitStatus afterStep(StepExecution execution) {
        if (execution instanceof FencedStepExecution fenced && fenced.progress() != null) {
            // A listener may write a trailer.
            fenced.progress().files().stopIfReplaced();
        }
        try {
            return listeners.afterStep(execution);
        } catch (RuntimeException e) {
            if (execution instanceof PartitionAttempt) {
                execution.addFailureException(e);
            } else if (execution instanceof FencedStepExecution fenced) {
                fenced.store().cutOffIfOutage(fenced.explain(e));
            }
            throw e;
        }
    }
}
