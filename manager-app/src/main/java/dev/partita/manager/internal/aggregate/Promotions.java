package dev.partita.manager.internal.aggregate;

import dev.partita.internal.ledger.query.PlanResults;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Plan;
import dev.partita.internal.springbatch.repository.ContextCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** What a plan's partitions have put in their copies of the job's context. */
final class Promotions {

    private static final String PROMOTED = "partita.promoted.";
    private static final String REPLACED = "partita.replaced.";
    private static final int PAGE = 500;
    private static final int MAX_KEYS = 100_000;

    private Promotions() {}

    /** Before a failed step's plan runs on, takes its values back, so that its partitions still do not see one another's. */
    static void undo(String step, ExecutionContext job, ContextCodec contexts) {
        if (job.remove(PROMOTED + step) instanceof String promoted
                && job.remove(REPLACED + step) instanceof String replaced) {
            ExecutionContext former = contexts.read(replaced);
            contexts.read(promoted).toMap().forEach((key, value) -> {
                if (value.equals(job.get(key))) {
                    job.put(key, former.get(key));
                }
            });
        }
    }

    static void applyUndoably(Map<String, Object> values, String step, ExecutionContext job, ContextCodec contexts) {
        if (!values.isEmpty()) {
            ExecutionContext former = new ExecutionContext();
            values.keySet().forEach(key -> former.put(key, job.get(key)));
            job.putString(PROMOTED + step, contexts.write(new ExecutionContext(values)));
            job.putString(REPLACED + step, contexts.write(former));
            values.forEach(job::put);
        }
    }

    /** Of equal keys, the later partition's value wins. */
    static Map<String, Object> of(Plan plan, PlanResults results) throws JobExecutionException {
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
        if (!disputed.isEmpty()) {
            LoggerFactory.getLogger(Promotions.class)
                    .warn(
                            "The partitions of step '{}' in run {} gave the job's context different values for {}. The last partition's stand; to combine them, use an aggregator.",
                            plan.step(),
                            plan.run(),
                            Failure.storable(disputed.toString(), 500));
        }
        return values;
    }
}
