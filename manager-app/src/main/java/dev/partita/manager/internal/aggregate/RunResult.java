package dev.partita.manager.internal.aggregate;

import dev.partita.internal.model.ExactJson;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A run's result, which holds those of all its steps. Of equal keys, the later step's wins. */
final class RunResult {

    private static final int MAX_CHARACTERS = 1_000_000;

    /** For each key of the result, the plan that it came from. Later steps have higher ids. */
    private static final String PLANS = "partita.resultPlans";

    private RunResult() {}

    /** Replaces what the plan has given before, if it has run again for a correction. */
    static void put(Plan plan, @Nullable Object result, ExecutionContext job) throws JobExecutionException {
        JsonNode value = ExactJson.MAPPER.valueToTree(result);
        JsonNode own =
                value.isObject() ? value : ExactJson.MAPPER.createObjectNode().set("value", value);
        // The steps of a split may end at the same time.
        synchronized (job) {
            ObjectNode all = (ObjectNode) ExactJson.MAPPER.readTree(job.getString(Run.RESULT_KEY, "{}"));
            ObjectNode plans = (ObjectNode) ExactJson.MAPPER.readTree(job.getString(PLANS, "{}"));
            List<String> stale = plans.propertyNames().stream()
                    .filter(key -> plans.path(key).asLong() == plan.id() && !own.has(key))
                    .toList();
            all.remove(stale);
            plans.remove(stale);
            own.forEachEntry((key, field) -> {
                if (plans.path(key).asLong(0) <= plan.id()) {
                    all.set(key, field);
                    plans.put(key, plan.id());
                }
            });
            String json = all.toString();
            if (json.length() > MAX_CHARACTERS) {
                throw new JobExecutionException("The result has %d characters of JSON; the limit is %d"
                        .formatted(json.length(), MAX_CHARACTERS));
            }
            job.putString(Run.RESULT_KEY, json);
            job.putString(PLANS, plans.toString());
        }
    }
}
