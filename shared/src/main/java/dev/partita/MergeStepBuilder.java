package dev.partita;

import dev.partita.internal.merge.Merge;
import dev.partita.internal.merge.MergeTasklet;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.util.Assert;

/**
 * Defines a step that merges the text files of an earlier partitioned step, in the order of its plan. The merged file appears
 * whole and once, and only if all checks pass. The functions run on the manager, and again after an interruption.
 */
public final class MergeStepBuilder {

    private final String name;
    private final JobRepository repository;
    private final Map<String, Function<String, BigDecimal>> totals = new LinkedHashMap<>();
    private final Map<String, Predicate<MergeTotals>> checks = new LinkedHashMap<>();

    private @Nullable String step;
    private @Nullable String glob;
    private boolean leavesOutFailed;
    private int headerLines;
    private int footerLines;
    private Charset encoding = StandardCharsets.UTF_8;
    private @Nullable Function<JobParameters, Path> target;
    private boolean replaces;
    private @Nullable String lineSeparator;
    private @Nullable Function<MergeTotals, String> header;
    private @Nullable Function<MergeTotals, String> trailer;

    MergeStepBuilder(String name, JobRepository repository) {
        this.name = name;
        this.repository = repository;
    }

    /** Names the partitioned step whose files are merged. It must come earlier in the same job. */
    public MergeStepBuilder filesOf(String partitionedStep) {
        this.step = partitionedStep;
        return this;
    }

    /** Chooses among the files of partitions that write several, by a pattern for the file's name such as {@code *.csv}. */
    public MergeStepBuilder matching(String glob) {
        this.glob = glob;
        return this;
    }

    /** Merges without the partitions that have failed within the step's failure budget. By default they fail the merge. */
    public MergeStepBuilder leaveOutFailedPartitions() {
        this.leavesOutFailed = true;
        return this;
    }

    /** Leaves out so many lines at the start and at the end of each file, which are its own header and footer. */
    public MergeStepBuilder skipLines(int first, int last) {
        Assert.isTrue(first >= 0 && last >= 0, "Merge '%s' cannot skip %d and %d lines".formatted(name, first, last));
        this.headerLines = first;
        this.footerLines = last;
        return this;
    }

    /** Sets the encoding of the partitions' files and of the merged one. The default is UTF-8. */
    public MergeStepBuilder encoding(Charset encoding) {
        this.encoding = encoding;
        return this;
    }

    /** Gives the merged file's path, which must be the same each time that it is asked in one run. */
    public MergeStepBuilder to(Function<JobParameters, Path> target) {
        this.target = target;
        return this;
    }

    /** Replaces a file that is at that path already. By default that fails the merge, as nobody may have collected it yet. */
    public MergeStepBuilder replaceExisting() {
        this.replaces = true;
        return this;
    }

    /** Sets what ends the header, the trailer and a file's last line that has no end. The default is what ends the first line. */
    public MergeStepBuilder lineSeparator(String lineSeparator) {
        this.lineSeparator = lineSeparator;
        return this;
    }

    /** Adds up an amount of each line. The function gets the line without its end. */
    public MergeStepBuilder total(String total, Function<String, BigDecimal> amountOfLine) {
        Assert.isTrue(
                totals.putIfAbsent(total, amountOfLine) == null,
                "Merge '%s' has two totals named '%s'".formatted(name, total));
        return this;
    }

    /**
     * Adds a check. If it returns false or throws, the step fails and publishes nothing.
     *
     * @param description what must hold, for the error
     */
    public MergeStepBuilder check(String description, Predicate<MergeTotals> holds) {
        checks.merge(description, holds, Predicate::and);
        return this;
    }

    public MergeStepBuilder header(Function<MergeTotals, String> header) {
        this.header = header;
        return this;
    }

    public MergeStepBuilder trailer(Function<MergeTotals, String> trailer) {
        this.trailer = trailer;
        return this;
    }

    public Step build() {
        if (step == null || target == null) {
            throw new IllegalStateException("Merge '%s' needs both filesOf(...) and to(...)".formatted(name));
        }
        Merge merge = new Merge(
                new Merge.Source(step, glob, leavesOutFailed, headerLines, footerLines),
                new Merge.Target(target, replaces, lineSeparator, header, trailer),
                encoding,
                new LinkedHashMap<>(totals),
                new LinkedHashMap<>(checks));
        return MergeTasklet.step(name, merge, repository);
    }
}
