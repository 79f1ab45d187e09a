package dev.partita.internal.merge;

import dev.partita.MergeTotals;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** What a {@link dev.partita.MergeStepBuilder} has been told. */
public record Merge(
        Source source,
        Target target,
        Charset encoding,
        Map<String, Function<String, BigDecimal>> totals,
        Map<String, Predicate<MergeTotals>> checks) {

    public record Source(
            String step, @Nullable String glob, boolean leavesOutFailed, int headerLines, int footerLines) {}

    public record Target(
            Function<JobParameters, Path> path,
            boolean replaces,
            @Nullable String lineSeparator,
            @Nullable Function<MergeTotals, String> header,
            @Nullable Function<MergeTotals, String> trailer) {}
}
