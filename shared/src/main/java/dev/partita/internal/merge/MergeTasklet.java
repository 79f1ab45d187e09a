package dev.partita.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.MergeTotals;
import dev.partita.internal.merge.FileLines.Line;
import dev.partita.internal.model.ExactJson;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.file.OutputFile;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.function.ThrowingConsumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * One execution of a merge. It reads the files twice, to count and then to copy, so that the header can have the totals. It
 * commits once, so one that is interrupted before that begins anew.
 */
public final class MergeTasklet {

    private static final int BUFFER_LENGTH = 1 << 16;

    private final Merge merge;
    private final FencedStepExecution execution;
    private final FlatFileItemWriter<CharSequence> writer;
    private final Map<String, BigDecimal> sums = new LinkedHashMap<>();
    private final StringBuilder buffer = new StringBuilder();

    private long lines;
    private @Nullable String lineSeparator;

    private MergeTasklet(Merge merge, FencedStepExecution execution) {
        this.merge = merge;
        this.execution = execution;
        this.lineSeparator = merge.target().lineSeparator();
        this.writer = new FlatFileItemWriterBuilder<CharSequence>()
                .name("merged")
                .resource(new FileSystemResource(
                        merge.target().path().apply(execution.getJobExecution().getJobParameters())))
                .shouldDeleteIfExists(merge.target().replaces())
                .encoding(merge.encoding().name())
                .lineAggregator(CharSequence::toString)
                .lineSeparator("")
                .transactional(false) // or it would hold the whole file in memory until the commit
                .build();
        merge.totals().keySet().forEach(name -> sums.put(name, BigDecimal.ZERO));
    }

    /** The step has no transaction manager, so that it takes a connection only if a check asks for one. */
    public static Step step(String name, Merge merge, JobRepository repository) {
        TargetSource writerOfExecution = new TargetSource() {
            @Override
            public Class<?> getTargetClass() {
                return FlatFileItemWriter.class;
            }

            @Override
            public Object getTarget() {
                return current(name, merge).writer;
            }
        };
        return new StepBuilder(name, repository)
                .tasklet((contribution, chunk) -> current(name, merge).execute(contribution)).stream(
                                ProxyFactory.getProxy(ItemStream.class, writerOfExecution))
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

    private RepeatStatus execute(StepContribution contribution) {
        PlanFiles files = new PlanFiles(
                execution.owner().fileTable().published(),
                execution.getJobExecution().getJobInstance().getId(),
                merge.source());
        long leftOut = forEachLine(files, this::count);
        MergeTotals totals = new MergeTotals(
                execution.getJobExecution().getJobParameters(), lines, Collections.unmodifiableMap(sums));
        merge.checks().forEach((description, check) -> {
            if (!check.test(totals)) {
                throw new IllegalStateException(
                        "The check '%s' has failed, so nothing is published. The files have %d lines%s."
                                .formatted(description, lines, sums.isEmpty() ? "" : ", and the totals " + sums));
            }
        });

        write(merge.target().header(), totals);
        forEachLine(files, (file, line) -> write(line.text(), line.end()));
        write(merge.target().trailer(), totals);
        flush();

        contribution.incrementWriteCount(lines);
        putInResult(leftOut);
        return RepeatStatus.FINISHED;
    }

    private long forEachLine(PlanFiles files, BiConsumer<OutputFile, Line> action) {
        return files.forEach(file -> FileLines.read(file, merge, line -> {
            if (execution.isTerminateOnly()) {
                String reason = "The merge was stopped";
                throw new FatalStepExecutionException(reason, new JobInterruptedException(reason));
            }
            action.accept(file, line);
        }));
    }

    private void count(OutputFile file, Line line) {
        lines++;
        if (lineSeparator == null && !line.end().isEmpty()) {
            lineSeparator = line.end();
        }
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
        ThrowingConsumer.<Chunk<CharSequence>>of(writer::write).accept(Chunk.of(buffer));
        buffer.setLength(0);
    }

    private void putInResult(long leftOut) {
        ExecutionContext job = execution.getJobExecution().getExecutionContext();
        // The steps of a split may end at the same time.
        synchronized (job) {
            ObjectNode result = (ObjectNode) ExactJson.MAPPER.readTree(job.getString(Run.RESULT_KEY, "{}"));
            ObjectNode own = result.putObject(execution.getStepName()).put("lines", lines);
            sums.forEach(own.putObject("totals")::put);
            if (merge.source().leavesOutFailed()) {
                own.put("partitionsLeftOut", leftOut);
            }
            job.putString(Run.RESULT_KEY, result.toString());
        }
    }
}
