package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.springbatch.PrivateFields;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.item.ChunkMonitor;
import org.springframework.batch.core.step.item.ChunkOrientedTasklet;
import org.springframework.batch.core.step.item.FaultTolerantChunkProvider;
import org.springframework.batch.core.step.item.SimpleChunkProcessor;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.batch.infrastructure.repeat.support.RepeatSynchronizationManager;
import org.springframework.batch.infrastructure.repeat.support.TaskExecutorRepeatTemplate;
import org.springframework.core.task.TaskExecutor;

/** The loop of a {@link TaskletStep}. */
@SuppressWarnings("removal")
final class TaskletLoop implements ChunkLoop {

    private static final String OFFSET_KEY = new ChunkMonitor().getExecutionContextKey("OFFSET");

    private final boolean readsItems;
    private @Nullable ChunkContext chunk;
    private boolean finished;

    private TaskletLoop(boolean readsItems) {
        this.readsItems = readsItems;
    }

    static void installIn(TaskletStep step, StepDatabase database) {
        Tasklet tasklet = step.getTasklet();
        if (tasklet instanceof ChunkOrientedTasklet<?>) {
            instrumentChunks(tasklet);
        }
        Supplier<ChunkLoop> loops = () -> new TaskletLoop(tasklet instanceof ChunkOrientedTasklet<?>);
        step.setTasklet(new FencedTasklet(tasklet, loops));
        StepStreams.installIn(step, "stream", loops);
        step.setTransactionManager(new FencedTransactions(database, loops));
        runChunksInTurn(step);
    }

    private static void instrumentChunks(Tasklet tasklet) {
        Object provider = PrivateFields.get(tasklet, "chunkProvider", Object.class);
        if (provider instanceof FaultTolerantChunkProvider<?> tolerant) {
            ScanProgress.installIn(tolerant);
            tolerant.registerListener(new SkipGuard());
        }
        if (PrivateFields.get(tasklet, "chunkProcessor", Object.class)
                instanceof SimpleChunkProcessor<?, ?> processor) {
            processor.registerListener(new FileWriters.BeforeWrite<>());
            if (provider instanceof FaultTolerantChunkProvider<?>) {
                processor.registerListener(new SkipGuard());
            }
        }
    }

    /**
     * A step with a task executor commits several chunks at once. Its checkpoint would then pass over chunks that have
     * not committed, and an interruption would lose them.
     */
    private static void runChunksInTurn(TaskletStep step) {
        if (PrivateFields.get(step, "stepOperations", Object.class) instanceof TaskExecutorRepeatTemplate template) {
            LoggerFactory.getLogger(TaskletLoop.class)
                    .warn(
                            "Step '{}' has a task executor for whole chunks. Under Partita they run one at a time; use more partitions instead.",
                            step.getName());
            TaskExecutor executor = PrivateFields.get(template, "taskExecutor", TaskExecutor.class);
            template.setTaskExecutor(task -> {
                if (FencedStepExecution.current() != null) {
                    task.run();
                } else {
                    executor.execute(task);
                }
            });
        }
    }

    /** Calls the tasklet, unless it has finished. */
    RepeatStatus call(ChunkContext context, Callable<@Nullable RepeatStatus> tasklet) throws Exception {
        if (finished) {
            return RepeatStatus.FINISHED;
        }
        chunk = context;
        RepeatStatus status = requireNonNullElse(tasklet.call(), RepeatStatus.FINISHED);
        finished = !status.isContinuable();
        Chunk<?> inputs = inputs();
        if (inputs != null) {
            // The skip listeners have just heard of these read errors, and would hear of them again for each item.
            PrivateFields.get(inputs, "errors", List.class).clear();
        }
        return status;
    }

    @Override
    public boolean readsItems() {
        return readsItems;
    }

    @Override
    public List<?> unwrittenItems() {
        Chunk<?> inputs = inputs();
        return inputs == null ? List.of() : inputs.getItems();
    }

    @Override
    public String scanOffsetKey() {
        return OFFSET_KEY;
    }

    @Override
    public void endChunk() {
        requireNonNull(RepeatSynchronizationManager.getContext()).setCompleteOnly();
    }

    @Override
    public void beginChunk(boolean finishedBefore) {
        finished = finishedBefore;
    }

    @Override
    public boolean prepareCommit() {
        return finished;
    }

    /** Returns the chunk that the deprecated builder's tasklet keeps while it needs more than one transaction for it. */
    private @Nullable Chunk<?> inputs() {
        return chunk != null && chunk.getAttribute("INPUTS") instanceof Chunk<?> inputs ? inputs : null;
    }
}
