package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.step.StepInterruptionPolicy;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.repeat.RepeatOperations;
import org.springframework.batch.infrastructure.repeat.support.RepeatTemplate;
import org.springframework.batch.infrastructure.repeat.support.TaskExecutorRepeatTemplate;
import org.springframework.transaction.interceptor.TransactionAttribute;

/**
 * The parts of a {@link TaskletStep}.
 *
 * @param chunks null unless the deprecated chunk builder has made the tasklet
 * @param listener null if the step has no chunk listeners
 */
record TaskletStepParts(
        Tasklet tasklet,
        @Nullable ChunkTaskletParts chunks,
        List<ItemStream> streams,
        @Nullable ChunkListener<?, ?> listener,
        RepeatOperations loop,
        TransactionAttribute attribute,
        StepInterruptionPolicy interruption) {

    static TaskletStepParts of(TaskletStep step) {
        List<ItemStream> streams = JobStructure.streamsOf(PrivateMember.TASKLET_STREAM.get(step));
        ChunkListener<?, ?> listener = PrivateMember.TASKLET_LISTENER.get(step);
        return new TaskletStepParts(
                step.getTasklet(),
                ChunkTaskletParts.of(step.getTasklet()),
                streams.stream().flatMap(ChunkTaskletParts::withoutMonitor).toList(),
                JobStructure.listenersIn(listener).isEmpty() ? null : listener,
                inTurn(PrivateMember.TASKLET_LOOP.get(step), step.getName()),
                PrivateMember.TRANSACTION_ATTRIBUTE.get(step),
                PrivateMember.INTERRUPTION_POLICY.get(step));
    }

    List<Object> components() {
        List<Object> components = new ArrayList<>(chunks == null ? List.of(tasklet) : chunks.components());
        components.addAll(streams);
        return components;
    }

    /**
     * A step with a task executor commits several chunks at once. Its checkpoint would then pass over chunks that have
     * not committed, and an interruption would lose them.
     */
    @SuppressWarnings("removal")
    private static RepeatOperations inTurn(RepeatOperations loop, String step) {
        if (!(loop instanceof TaskExecutorRepeatTemplate)) {
            return loop;
        }
        LoggerFactory.getLogger(TaskletStepParts.class)
                .warn(
                        "Step '{}' has a task executor for whole chunks. Under Partita they run one at a time; use more partitions instead.",
                        step);
        RepeatTemplate plain = new RepeatTemplate();
        plain.setExceptionHandler(PrivateMember.LOOP_EXCEPTIONS.get(loop));
        plain.setCompletionPolicy(PrivateMember.LOOP_COMPLETION.get(loop));
        plain.setListeners(PrivateMember.LOOP_LISTENERS.get(loop));
        return plain;
    }
}
