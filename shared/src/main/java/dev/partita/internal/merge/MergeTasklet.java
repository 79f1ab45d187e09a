package dev.partita.internal.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.MergeTotals;
import dev.partita.internal.merge.FileLines.Line;
import dev.partita.internal.model.ExactJson;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.file.OutputFile;
import dev.partita.internal.springbatch.file.PublishedFileTable;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingConsumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * One execution of a merge. It reads the files twice, to count and then to copy, so that the header can have the totals. It
 * commits once, so one that is interrupted before that begins anew. After a correction it publishes only if its lines have changed.
 */
public final class MergeTasklet {

    private record Definition(String name, Merge merge) implements Tasklet {

        @Override
        public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) {
            return current(name, merge).execute(contribution);
        }
    }

    /** @param digest of the lines, the path and the run's parameters. The header is left out, as it may have the time */
    private record Content(MergeTotals totals, long partitionsLeftOut, String digest) {}

    /** In the job's context, before a visit's key: the execution that has last written the file, and its content's digest. */
    private static final String LAST_WRITTEN = "partita.merged.";

    /** In the step's context: that it has committed a file, which the writer has to publish. */
    private static final String HAS_WRITTEN = "partita.merged";

    private static final int BUFFER_LENGTH = 1 << 16;

    private final Merge merge;
    private final FencedStepExecution execution;
    private final long run;
    private final PublishedFileTable published;
    private final Path target;
    private final Supplier<Content> content = SingletonSupplier.of(this::count);
    private final StringBuilder buffer = new StringBuilder();

    /** Null if the file has been published already, as it would be now. */
    private final @Nullable FlatFileItemWriter<CharSequence> writer;

    private @Nullable String lineSeparator;

    private MergeTasklet(Merge merge, FencedStepExecution execution) {
        this.merge = merge;
        this.execution = execution;
        this.run = execution.getJobExecution().getJobInstance().getId();
        this.published = execution.owner().fileTable().published();
        this.target = merge.target().path().apply(execution.getJobExecution().getJobParameters());
        this.lineSeparator = merge.target().lineSeparator();
        this.writer = isUnchanged()
                ? null
                : new FlatFileItemWriterBuilder<CharSequence>()
                        .name("merged")
                        .resource(new FileSystemResource(target))
                        .shouldDeleteIfExists(merge.target().replaces())
                        .encoding(merge.encoding().name())
                        .lineAggregator(CharSequence::toString)
                        .lineSeparator("")
                        .transactional(false) // or it would hold the whole file in memory until the commit
                        .build();
    }

    /** Returns the name of the step whose files this one merges, if it is a merge. */
    public static Optional<String> sourceOf(Step step) {
        return step instanceof TaskletStep standard && standard.getTasklet() instanceof Definition definition
                ? Optional.of(definition.merge().source().step())
                : Optional.empty();
    }

    /** The step has no transaction manager, so that it takes a connection only if a check asks for one. */
    public static Step step(String name, Merge merge, JobRepository repository) {
        TargetSource writerOfExecution = new TargetSource() {
            @Override
            public Class<?> getTargetClass() {
                return ItemStream.class;
            }

            @Override
            public Object getTarget() {
                return Objects.<ItemStream>requireNonNullElse(current(name, merge).writer, new ItemStream() {});
            }
        };
        return new StepBuilder(name, repository)
                .tasklet(new Definition(name, merge)).stream(ProxyFactory.getProxy(ItemStream.class, writerOfExecution))
                        .build();
    }

    /** Keeps an instance in the step's scope, as for a {@code @StepScope} bean. */
    private static MergeTasklet current(String name, Merge merge) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            throw new IllegalStateException("Merge '%s' must be part of the job that has the partitioned step '%s'"
                    .formatted(name, merge.source().step()));
        }
        StepContext scope = requireNonNull(StepSynchronizationManager.getContext());
        return scope.computeAttribute(MergeTasklet.class.getName(), key -> new MergeTasklet(merge, execution));
    }

    /** Whoever has collected the file would post the same lines twice. */
    private boolean isUnchanged() {
        if (execution.getExecutionContext().containsKey(HAS_WRITTEN)
                || !(job().get(LAST_WRITTEN + execution.visit()) instanceof String last)) {
            return false;
        }
        int space = last.indexOf(' ');
        return published.hasPublishedSince(run, execution.getStepName(), Long.parseLong(last.substring(0, space)))
                && last.substring(space + 1).equals(content.get().digest());
    }

    private RepeatStatus execute(StepContribution contribution) {
        MergeTotals totals = content.get().totals();
        merge.checks().forEach((description, check) -> {
            if (!check.test(totals)) {
                throw new IllegalStateException(
                        "The check '%s' has failed, so nothing is published. The files have %d lines%s."
                                .formatted(
                                        description,
                                        totals.lines(),
                                        totals.sums().isEmpty() ? "" : ", and the totals " + totals.sums()));
            }
        });
        if (writer != null) {
            write(merge.target().header(), totals);
            forEachLine((file, line) -> write(line.text(), line.end()));
            write(merge.target().trailer(), totals);
            flush();
            execution.getExecutionContext().put(HAS_WRITTEN, true);
            job().putString(
                            LAST_WRITTEN + execution.visit(),
                            execution.getId() + " " + content.get().digest());
        }
        contribution.incrementWriteCount(totals.lines());
        putInResult(content.get());
        return RepeatStatus.FINISHED;
    }

    /** Returns how many failed partitions it has left out. */
    private long forEachLine(BiConsumer<OutputFile, Line> action) {
        return new PlanFiles(published, run, merge.source())
                .forEach(file -> FileLines.read(file, merge, line -> {
                    if (execution.isTerminateOnly()) {
                        String reason = "The merge was stopped";
                        throw new FatalStepExecutionException(reason, new JobInterruptedException(reason));
                    }
                    action.accept(file, line);
                }));
    }

    private Content count() {
        JobParameters parameters = execution.getJobExecution().getJobParameters();
        MessageDigest digest = OutputFile.newDigest();
        Stream.concat(
                        Stream.of(target.toString()),
                        parameters.parameters().stream()
                                .map(one -> one.name() + "=" + one.value())
                                .sorted())
                .forEach(text -> digest.update((text + "\n").getBytes(UTF_8)));
        Map<String, BigDecimal> sums = new LinkedHashMap<>();
        merge.totals().keySet().forEach(name -> sums.put(name, BigDecimal.ZERO));
        AtomicLong lines = new AtomicLong();
        long leftOut = forEachLine((file, line) -> {
            lines.incrementAndGet();
            digest.update((line.text() + "\n").getBytes(UTF_8));
            addTo(sums, file, line);
            if (lineSeparator == null && !line.end().isEmpty()) {
                lineSeparator = line.end();
            }
        });
        return new Content(
                new MergeTotals(parameters, lines.get(), Collections.unmodifiableMap(sums)),
                leftOut,
                HexFormat.of().formatHex(digest.digest()));
    }

    private void addTo(Map<String, BigDecimal> sums, OutputFile file, Line line) {
        merge.totals().forEach((name, amountOf) -> {
            try {
                sums.merge(name, requireNonNull(amountOf.apply(line.text()), "It has no amount"), BigDecimal::add);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException(
                        "Line %d of %s cannot be added to the total '%s': %s"
                                .formatted(line.number(), file.path(), name, e),
                        e);
            }
        });
    }

    private void write(@Nullable Function<MergeTotals, String> headerOrTrailer, MergeTotals totals) {
        if (headerOrTrailer != null) {
            String text = requireNonNull(headerOrTrailer.apply(totals), "A header or trailer must not be null");
            write(text, "");
        }
    }

    private void write(String text, String end) {
        buffer.append(text).append(end.isEmpty() ? requireNonNullElse(lineSeparator, "\n") : end);
        if (buffer.length() >= BUFFER_LENGTH) {
            flush();
        }
    }

    private void flush() {
        ThrowingConsumer.<Chunk<CharSequence>>of(requireNonNull(writer)::write).accept(Chunk.of(buffer));
        buffer.setLength(0);
    }

    private ExecutionContext job() {
        return execution.getJobExecution().getExecutionContext();
    }

    private void putInResult(Content merged) {
        ExecutionContext job = job();
        // The steps of a split may end at the same time.
        synchronized (job) {
            ObjectNode result = (ObjectNode) ExactJson.MAPPER.readTree(job.getString(Run.RESULT_KEY, "{}"));
            ObjectNode own = result.putObject(execution.getStepName())
                    .put("lines", merged.totals().lines());
            merged.totals().sums().forEach(own.putObject("totals")::put);
            if (merge.source().leavesOutFailed()) {
                own.put("partitionsLeftOut", merged.partitionsLeftOut());
            }
            if (writer == null) {
                own.put("unchanged", true);
            }
            job.putString(Run.RESULT_KEY, result.toString());
        }
    }
}
