package dev.partita;

import java.math.BigDecimal;
import java.util.Map;
import org.springframework.batch.core.job.parameters.JobParameters;

/**
 * What a merge has counted, for its checks, its header and its trailer.
 *
 * @param parameters those of the run
 * @param lines how many are merged, without any header or trailer
 * @param sums the totals that {@link MergeStepBuilder#total} has declared, by name
 */
public record MergeTotals(JobParameters parameters, long lines, Map<String, BigDecimal> sums) {

    /** Returns the total of that name, which is zero if there are no lines. */
    public BigDecimal sum(String name) {
        BigDecimal sum = sums.get(name);
        if (sum == null) {
            throw new IllegalArgumentException("The merge has no total '%s', only %s".formatted(name, sums.keySet()));
        }
        return sum;
    }
}
