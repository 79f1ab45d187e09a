package dev.partita.manager.internal.aggregate;

import dev.partita.internal.ledger.query.PlanResults;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.StepExecution;

/** Puts in the job's context what the partitions have put in their copies of it. Of equal keys, the later partition's wins. */
final class Promotions {

    private static final int PAGE = 500;
    private static final int MAX_KEYS = 100_000;

    private Promotions() {}

    static void apply(PlanResults results, Plan plan, StepExecution execution) throws JobExecutionException {
        Map<String, Object> values = new HashMap<>();
        Set<String> disputed = new TreeSet<>();
        List<PlanResults.JobContextChange> page = results.jobContextChanges(plan.id(), 0, PAGE);
        while (!page.isEmpty()) {
            page.forEach(change -> change.values().toMap().forEach((key, value) -> {
                Object earlier = values.put(key, value);
                if (earlier != null && !earlier.equals(value)) {
                    disputed.add(key);
                }
            }));
            if (values.size() > MAX_KEYS) {
                throw new JobExecutionException(
                        ("The partitions of step '%s' have put more than %d keys in the job's context."
                                        + " Keep such values in the step's context, where an aggregator finds them.")
                                .formatted(plan.step(), MAX_KEYS));
            }
            page = results.jobContextChanges(
                    plan.id(), page.get(page.size() - 1).partition(), PAGE);
        }
        values.forEach(execution.getJobExecution().getExecutionContext()::put);
        if (!disputed.isEmpty()) {
            LoggerFactory.getLogger(Promotions.class)
                    .warn(
                            "The partitions of step '{}' in run {} gave the job's context different values for {}. The last partition's stand; to combine them, use an aggregator.",
                            plan.step(),
                            plan.run(),
                            Failure.storable(disputed.toString(), 500));
        }
    }
}
