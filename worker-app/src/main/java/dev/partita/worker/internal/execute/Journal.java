package dev.partita.worker.internal.execute;

import dev.partita.internal.ledger.Counts;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far a partition's flow has come. It lies in the partition's context, so it is fenced, carried to a restart and
 * purged with that.
 *
 * @param visits by step name and the number of the visit, since a flow may loop
 * @param jobContext the job's context as the steps have left it, or null if they have not changed it
 */
record Journal(Map<String, Visit> visits, @Nullable String jobContext) {

    /** @param launch the start or restart of the run in which it got this far */
    record Visit(long launch, BatchStatus status, String exitCode, Counts counts, String context) {}

    private static final String KEY = "partita.flow";
    private static final int MAX_VISITS = 1_000;

    static Journal in(ExecutionContext context) {
        return context.get(KEY) instanceof String json
                ? JsonMapper.shared().readValue(json, Journal.class)
                : new Journal(Map.of(), null);
    }

    static void removeFrom(ExecutionContext context) {
        context.remove(KEY);
    }

    /** Returns a copy of the context that holds this journal. */
    ExecutionContext addedTo(ExecutionContext context) {
        ExecutionContext copy = new ExecutionContext(context);
        copy.putString(KEY, JsonMapper.shared().writeValueAsString(this));
        return copy;
    }

    Journal with(String key, Visit visit, @Nullable String jobContext) {
        Map<String, Visit> more = new TreeMap<>(visits);
        more.put(key, visit);
        if (more.size() > MAX_VISITS) {
            throw new IllegalStateException(
                    "The flow of one partition has run %d steps, which is the limit".formatted(MAX_VISITS));
        }
        return new Journal(more, jobContext);
    }
}
