package dev.partita.worker.internal.checkpoint;

import dev.partita.internal.springbatch.repository.ContextCodec;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A partition's copy of the job's context. What the partition puts here commits with its checkpoints, and goes to the
 * manager.
 */
final class JobContextChanges extends ExecutionContext {

    private final transient ContextCodec contexts;
    private final Set<String> changed = ConcurrentHashMap.newKeySet();
    private final Set<String> unstorable = new HashSet<>();

    /** @param committed the changes of earlier attempts, which this one starts from */
    JobContextChanges(ExecutionContext managers, @Nullable String committed, ContextCodec contexts) {
        super(managers);
        this.contexts = contexts;
        if (committed != null) {
            contexts.read(committed).toMap().forEach(this::put);
        }
    }

    @Override
    public void put(String key, @Nullable Object value) {
        changed.add(key);
        super.put(key, value);
    }

    /** Returns null if there are no changes. A value that cannot be stored stays in this attempt, with a warning. */
    @Nullable
    String serialized() {
        ExecutionContext changes = new ExecutionContext();
        for (String key : changed) {
            Object value = get(key);
            if (value != null && isStorable(key, value)) {
                changes.put(key, value);
            }
        }
        return changes.isEmpty() ? null : contexts.write(changes);
    }

    private boolean isStorable(String key, Object value) {
        ExecutionContext alone = new ExecutionContext(Map.of(key, value));
        if (!ContextCodec.isPlain(alone) && !unstorable.contains(key) && contexts.writeIfReadable(alone) == null) {
            unstorable.add(key);
        }
        return ContextCodec.isPlain(alone) || !unstorable.contains(key);
    }
}
