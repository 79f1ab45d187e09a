package dev.partita.manager.internal.aggregate;

import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Plan;
import dev.partita.manager.internal.plan.PlanResults;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * What a plan's partitions have put in their copies of the job's context.
 *
 * @param agreed the keys that have one value, whichever partitions have put them
 * @param disputed the others
 */
record Promotions(Map<String, Object> agreed, SortedSet<String> disputed) {

    private static final String PROMOTED = "partita.promoted.";
    private static final String REPLACED = "partita.replaced.";
    private static final int PAGE = 500;
    private static final int MAX_KEYS = 100_000;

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

    void applyUndoably(String step, ExecutionContext job, ContextCodec contexts) {
        if (!agreed.isEmpty()) {
            ExecutionContext former = new ExecutionContext();
            agreed.keySet().forEach(key -> former.put(key, job.get(key)));
            job.putString(PROMOTED + step, contexts.write(new ExecutionContext(agreed)));
            job.putString(REPLACED + step, contexts.write(former));
            agreed.forEach(job::put);
        }
    }

    /** Gives each disputed key the value that the aggregator has put in the job's context, or else in the step's. */
    void applyAround(Runnable aggregator, StepExecution step) {
        ExecutionContext job = step.getJobExecution().getExecutionContext();
        agreed.forEach(job::put);
        ExecutionContext former = new ExecutionContext();
        for (String key : disputed) {
            former.put(key, job.remove(key));
            step.getExecutionContext().remove(key);
        }
        List<String> unsettled;
        try {
            aggregator.run();
            disputed.stream()
                    .filter(key -> !job.containsKey(key))
                    .forEach(key -> job.put(key, step.getExecutionContext().get(key)));
        } finally {
            unsettled = disputed.stream().filter(key -> !job.containsKey(key)).toList();
            unsettled.forEach(key -> job.put(key, former.get(key)));
        }
        if (!unsettled.isEmpty()) {
            throw new IllegalStateException(
                    "The partitions of step '%s' gave the job's context different values for %s. Give the step an aggregator that puts the one value for each such key in the step's context, and restart."
                            .formatted(step.getStepName(), Failure.storable(unsettled.toString(), 500)));
        }
    }

    static Promotions of(Plan plan, PlanResults results, ContextCodec contexts) throws JobExecutionException {
        Map<String, Object> values = new HashMap<>();
        SortedSet<String> disputed = new TreeSet<>();
        List<PlanResults.JobContextChange> page = results.jobContextChanges(plan.id(), 0, PAGE);
        while (!page.isEmpty()) {
            page.forEach(change -> change.values().toMap().forEach((key, value) -> {
                Object earlier = values.put(key, value);
                if (earlier != null && !areSame(earlier, value, contexts)) {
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
        values.keySet().removeAll(disputed);
        return new Promotions(values, disputed);
    }

    /** An array, or a class without {@code equals}, is compared as it is stored. */
    private static boolean areSame(Object one, Object other, ContextCodec contexts) {
        return one.equals(other)
                || contexts.write(new ExecutionContext(Map.of("", one)))
                        .equals(contexts.write(new ExecutionContext(Map.of("", other))));
    }
}
