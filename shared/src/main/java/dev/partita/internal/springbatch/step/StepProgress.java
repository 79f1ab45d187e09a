package dev.partita.internal.springbatch.step;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far one execution of a chunk or tasklet step has come. It adds to each checkpoint what Spring Batch keeps only in
 * memory, so that an execution which resumes from there ends as this one would have.
 */
public final class StepProgress {

    /** The context's mark that the step has committed its last transaction. It holds the exit code at that time. */
    public static final String FINISHED = "partita.finished";

    /** The key of what a partition's checkpoint holds beside its step's context, such as the visits of its flow. */
    public static final String JOURNAL = "partita.flow";

    /** An exit code that the step's code has set before the last transaction. */
    private static final String EXIT_CODE = "partita.exitCode";

    private final FencedStepExecution execution;
    private final ChunkLoop loop;
    private final ScanProgress scan;
    private final FileWriters files;
    private final boolean finishedEarlier;
    private final Queue<Runnable> untilCommit = new ConcurrentLinkedQueue<>();
    private volatile boolean awaitingCheckpoint;
    private volatile @Nullable Throwable cutOffBy;
    private boolean inChunks;
    private boolean readerSavedPosition;
    private @Nullable StepStreams streams;

    StepProgress(FencedStepExecution execution, ChunkLoop loop) {
        ExecutionContext context = execution.getExecutionContext();
        this.execution = execution;
        this.loop = loop;
        this.scan = new ScanProgress(loop, context);
        this.files = new FileWriters(execution.store());
        this.finishedEarlier = context.containsKey(FINISHED);
        this.awaitingCheckpoint = scan.isUnderWay();
        if (context.get(finishedEarlier ? FINISHED : EXIT_CODE) instanceof String code) {
            execution.setExitStatus(execution.getExitStatus().and(new ExitStatus(code)));
        }
    }

    /**
     * Returns the finished mark for a step that is to end at this checkpoint. Returns nothing in the middle of a scan, when
     * the reader's position is behind what has committed, and for a flow, whose inner steps would go on.
     */
    public static Optional<String> finishedMarkAt(ExecutionContext checkpoint) {
        boolean ofFlow = !JsonMapper.shared()
                .readTree(checkpoint.getString(JOURNAL, "{}"))
                .path("visits")
                .isEmpty();
        return ofFlow || ScanProgress.isUnderWayIn(checkpoint)
                ? Optional.empty()
                : Optional.of(checkpoint.getString(EXIT_CODE, ExitStatus.EXECUTING.getExitCode()));
    }

    /** Returns the progress of the fenced execution on this thread, if there is one and it has opened its streams. */
    static @Nullable StepProgress current() {
        FencedStepExecution execution = FencedStepExecution.current();
        return execution == null ? null : execution.progress();
    }

    ChunkLoop loop() {
        return loop;
    }

    ScanProgress scan() {
        return scan;
    }

    FileWriters files() {
        return files;
    }

    boolean finishedEarlier() {
        return finishedEarlier;
    }

    /** Tells whether the context in memory is unfit to be stored until the next checkpoint has completed it. */
    boolean isAwaitingCheckpoint() {
        return awaitingCheckpoint;
    }

    /** Keeps an action for the next transaction that gets as far as its commit. */
    void beforeNextCommit(Runnable action) {
        untilCommit.add(action);
    }

    /** An item that is skipped because of an outage would be lost, so the commit of such a skip is refused. */
    void noteSkip(Throwable cause) {
        if (cutOffBy == null) {
            Throwable explained = execution.explain(cause);
            cutOffBy = execution.store().cutOffIfOutage(explained) ? explained : null;
        }
    }

    void opens(StepStreams streams) {
        this.streams = streams;
    }

    /** Lets a reader save its position, and notes whether it has one to save. */
    void updateReader(ItemStream reader, ExecutionContext context) {
        ExecutionContext before = readerSavedPosition ? null : new ExecutionContext(context);
        reader.update(context);
        readerSavedPosition = before == null || !before.equals(context);
    }

    void beginChunk() {
        inChunks = true;
        awaitingCheckpoint = false;
        loop.beginChunk(execution.getExecutionContext().containsKey(FINISHED));
    }

    /** A step updates its streams as the last work of a transaction. A tasklet step also does so before the first. */
    void beforeStreamsUpdate() {
        if (inChunks) {
            for (Runnable action = untilCommit.poll(); action != null; action = untilCommit.poll()) {
                action.run();
            }
            awaitingCheckpoint = true;
        }
    }

    /** See {@link ExecutionStore#checkpoint}. */
    Runnable checkpoint() {
        if (cutOffBy != null) {
            throw new IllegalStateException("An item is not skipped for a failure that is not the job's", cutOffBy);
        }
        ExecutionContext context = execution.getExecutionContext();
        String code = execution.getExitStatus().getExitCode();
        boolean finished = loop.prepareCommit()
                && (finishedEarlier || (execution.getStatus() == BatchStatus.STARTED && !mustStartOver()));
        context.put(FINISHED, finished ? code : null);
        context.put(EXIT_CODE, finished || code.equals(ExitStatus.EXECUTING.getExitCode()) ? null : code);

        // Items that are still to be written would be read, and counted, again after an interruption.
        long read = execution.getReadCount();
        execution.setReadCount(read - scan.saveTo(context, () -> streams != null && streams.readerIsAheadOf(context)));
        try {
            Runnable afterCommit = execution.store().checkpoint(execution);
            // The writers flush as the transaction commits, so this is the last moment to hold them back.
            files.requireOwnership();
            return afterCommit;
        } finally {
            execution.setReadCount(read);
            awaitingCheckpoint = false;
        }
    }

    /** Such a step may build its whole output anew in each execution. Opened again without its input, that would be empty. */
    private boolean mustStartOver() {
        return loop.readsItems() && !readerSavedPosition && streams != null && streams.hasOutputThatMayNotResume();
    }
}
