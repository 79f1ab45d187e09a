package dev.partita.internal.springbatch.step;

import dev.partita.StepRules;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Reject;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.reader.CannotResumeException;
import dev.partita.internal.springbatch.reader.StepReader;
import dev.partita.internal.writes.WriteCounter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.listener.StepListenerFactoryBean;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.support.CompositeItemStream;
import org.springframework.batch.infrastructure.item.support.CompositeItemWriter;

/**
 * A step's streams during one execution. When a step resumes after its last commit, its input is not opened again, because
 * a listener may have moved it. Its other streams are, because closing them may be what completes their output.
 */
final class StepStreams {

    /** The context's mark that a step which might otherwise start over has committed something that lasts. */
    static final String HAS_WRITTEN = "partita.hasWritten";

    /** The launch in which a step whose reader saves no position has last committed. */
    static final String COMMITTED_IN = "partita.committedIn";

    /** The job context's mark of the launch in which {@code beforeJob}, or a step that ran again, has deleted rows. */
    private static final String REMOVED_ROWS_IN = "partita.removedRowsIn";

    private static final Logger log = LoggerFactory.getLogger(StepStreams.class);

    private final StepRunner runner;
    private final FencedStepExecution execution;
    private final List<ItemStream> streams;
    private final List<ItemStream> readers;
    private final List<ItemStream> others;
    private final @Nullable ItemReader<?> itemReader;
    private final String scanOffsetKey;
    private final boolean maySkip;

    private @Nullable StepReader reader;
    private boolean buildsOutputAnew;
    private boolean catchesUp;
    private @Nullable ContextSnapshot atBegin;

    /** @param itemReader null for a tasklet, whose streams are all alike */
    StepStreams(
            StepRunner runner,
            List<ItemStream> streams,
            @Nullable ItemReader<?> itemReader,
            String scanOffsetKey,
            boolean maySkip) {
        this.runner = runner;
        this.execution = runner.execution;
        this.streams = streams;
        this.readers = streams.stream().filter(StepStreams::isReader).toList();
        this.others = itemReader == null ? streams : withoutReaders();
        this.itemReader = itemReader;
        this.scanOffsetKey = scanOffsetKey;
        this.maySkip = maySkip;
    }

    static void noteRemovedRows(FencedStepExecution execution) {
        execution
                .getJobExecution()
                .getExecutionContext()
                .putLong(REMOVED_ROWS_IN, execution.owner().launch());
    }

    /** Tells whether the step is going to pass over committed items where stock Spring Batch would start over. */
    static boolean passesOverItems(FencedStepExecution execution, StepRules rules) {
        return StepReader.resumesWithoutPosition(execution.getExecutionContext())
                && !(rules.input() == StepRules.Input.CLEARED_ON_RESTART && isRestarted(execution));
    }

    private static boolean isRestarted(FencedStepExecution execution) {
        return execution.getExecutionContext().get(COMMITTED_IN) instanceof Long launch
                && launch != execution.owner().launch();
    }

    void open() {
        ExecutionContext context = context();
        execution.workBegins(itemReader != null);
        StepMarks.resumeExitCode(execution, runner.finishedEarlier);
        if (runner.finishedEarlier) {
            withoutReaders().forEach(this::openOther);
            return;
        }
        StepReader resumed = itemReader == null ? null : resume(itemReader);
        reader = resumed;
        for (ItemStream stream : streams) {
            if (!isReader(stream)) {
                openOther(stream);
            } else if (resumed != null) {
                resumed.open(stream);
            } else {
                stream.open(context);
            }
        }
        // The next execution must know a file that opening has created, or a key that beforeStep has made up.
        if (!others.isEmpty() || runner.beforeStepChangedContext) {
            others.forEach(stream -> stream.update(context));
            execution.owner().streamsOpened(execution);
        }
    }

    StepReader reader() {
        return Objects.requireNonNull(reader);
    }

    /** Returns what the readers would add to the context if they saved their state now. */
    Map<String, Object> unsavedStateOfReaders() {
        ExecutionContext trial = new ExecutionContext(context());
        readers.forEach(stream -> stream.update(trial));
        Map<String, Object> added = new HashMap<>(trial.toMap());
        added.keySet().removeIf(context()::containsKey);
        return added;
    }

    /** Learns that a transaction is about to begin. Tells whether it must count its writes for the sake of this class. */
    boolean beforeTransaction() {
        catchesUp = reader != null && reader.mayCatchUp();
        atBegin = mayStartOver() ? new ContextSnapshot(execution) : null;
        return catchesUp || atBegin != null || execution.isRepeated();
    }

    /**
     * Lets the streams save their state, and commits the open transaction with it.
     *
     * @param last whether the step has nothing more to do
     * @param unwritten the items that have been read, and that the step is still to write one by one
     * @param dropped the items that commit now, and have been filtered or skipped
     */
    void commit(boolean last, List<?> unwritten, List<?> dropped) {
        ExecutionContext context = context();
        Runnable afterCommit = () -> {};
        List<Reject.Changes> rejects = List.of();
        try {
            WriteCounter writes = runner.transactions.writes();
            others.forEach(stream -> stream.update(context));
            runner.files.beforeCommit();
            if (atBegin != null && (atBegin.hasChanged(runner.files::isDisposable) || writes.hasWrittenAtAll())) {
                context.put(HAS_WRITTEN, true);
            }
            if (execution.isRepeated()
                    && (itemReader == null ? writes.mayHaveRemovedRows() : writes.hasRemovedRows())) {
                noteRemovedRows(execution);
            }
            if (reader != null) {
                rejects = runner.rejects.changesBy(runner.transactions.skips, reader, last, unwritten, dropped);
                afterCommit = reader.save(unwritten, dropped);
                context.put(
                        COMMITTED_IN,
                        reader.savesState() ? null : execution.owner().launch());
            }
        } catch (RuntimeException | Error e) {
            runner.transactions.rollBackWorkAfter(e);
            throw e;
        }
        runner.transactions.commitWork(last && mayFinish(), unwritten.size(), rejects);
        afterCommit.run();
    }

    /** Tells whether the step may be marked as finished. One that may start over would then open no input, and its output would be empty. */
    private boolean mayFinish() {
        return !mayStartOver() && execution.getStatus() == BatchStatus.STARTED;
    }

    void close() {
        if (execution.getStatus() == BatchStatus.COMPLETED) {
            runner.rejects.beforeClose(withoutReaders(), mayStartOver());
        }
        runner.files.close(
                runner.finishedEarlier ? this::closeAfterLastCommit : new CompositeItemStream(streams)::close);
    }

    /**
     * Under stock Spring Batch, a reader that saves no position starts over, and a writer may count on that: it may empty
     * its file when it opens, or add up in memory. As long as the step has committed nothing else, it starts over here too.
     */
    private StepReader resume(ItemReader<?> source) {
        ExecutionContext context = context();
        var keys = execution.owner().itemKeysOf(execution);
        buildsOutputAnew = others.stream().anyMatch(StepStreams::mayNotResume)
                || (runner.parts.hasListeners()
                        && runner.parts.components().stream().anyMatch(StepStreams::mayAddUp));
        if (StepReader.resumesWithoutPosition(context) && !runner.rejects.isRerun()) {
            if (!passesOverItems(execution, runner.rules) || (buildsOutputAnew && !context.containsKey(HAS_WRITTEN))) {
                // Its keys stay in the store, because the checkpoint names them until the next one.
                StepReader.forget(context);
                runner.files.startOver(context);
                runner.rejects.startOver();
                Counts.NONE.applyTo(execution);
                execution.owner().startsOver(execution);
            } else if (runner.rules.input() == null
                    && isRestarted(execution)
                    && Objects.equals(
                            execution.getJobExecution().getExecutionContext().get(REMOVED_ROWS_IN),
                            execution.owner().launch())) {
                throw new CannotResumeException(
                        "Step '%1$s' cannot resume, because its reader saves no position, and this restart has deleted rows, which may be those that the step had written. If they are, set partita.steps.%1$s.input=cleared-on-restart to let it start over. If not, set it to fixed, or to shrinking if the reader leaves out what is done. Then restart."
                                .formatted(runner.rules.step()));
            }
        }
        return new StepReader(
                new StepReader.Setup(
                        source,
                        readers,
                        scanOffsetKey,
                        runner.rules,
                        execution.owner().launch(),
                        keys,
                        this::watchWrites,
                        maySkip,
                        runner.rejects.toRerun()),
                execution);
    }

    /** A stream of the application's may empty its table when it opens, expecting the step to start over. */
    private void openOther(ItemStream stream) {
        Runnable open = () -> runner.files.open(stream, context());
        if ((StepReader.resumesWithoutPosition(context()) || runner.rejects.isRerun())
                && !JobStructure.withoutProxies(stream).getClass().getName().startsWith("org.springframework.")) {
            execution.callbackTransaction().callAndRollBack(open);
        } else {
            open.run();
        }
    }

    private BooleanSupplier watchWrites() {
        WriteCounter writes = runner.transactions.writes();
        WriteCounter.Mark mark = writes.mark();
        return () -> catchesUp && mark.writes() == 0 && writes.hasWrittenSince(mark);
    }

    private boolean mayStartOver() {
        return buildsOutputAnew
                && reader != null
                && !reader.savesState()
                && !context().containsKey(HAS_WRITTEN);
    }

    private ExecutionContext context() {
        return execution.getExecutionContext();
    }

    /** A reader is closed although it was not opened, in case closing is what archives its input. */
    private void closeAfterLastCommit() {
        for (ItemStream stream : readers) {
            try {
                stream.close();
            } catch (RuntimeException e) {
                log.debug("A reader that was not opened again could not be closed", e);
            }
        }
        new CompositeItemStream(withoutReaders()).close();
    }

    private List<ItemStream> withoutReaders() {
        return streams.stream().filter(stream -> !isReader(stream)).toList();
    }

    private static boolean mayAddUp(Object component) {
        return (component instanceof ItemWriter<?> || component instanceof ItemProcessor<?, ?>)
                && StepListenerFactoryBean.isListener(component);
    }

    /** Only Spring Batch's own file writers are known to go on where they were, if they save their state. */
    private static boolean mayNotResume(Object writer) {
        Object target = JobStructure.withoutProxies(writer);
        if (target instanceof CompositeItemWriter<?>) {
            List<?> delegates = PrivateMember.WRITER_DELEGATES.get(target);
            return delegates.stream().anyMatch(StepStreams::mayNotResume);
        }
        boolean resumes =
                PrivateMember.WRITER_SAVES_STATE.isIn(target) && PrivateMember.WRITER_SAVES_STATE.isTrue(target);
        return target instanceof ItemStream && !resumes;
    }

    private static boolean isReader(ItemStream stream) {
        return stream instanceof ItemReader<?> && !(stream instanceof ItemWriter<?>);
    }
}
