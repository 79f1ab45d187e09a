package dev.partita.worker.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.ContextCodec;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A partition's copy of the job's context. What the partition puts here commits with its checkpoints, and goes to the
 * manager.
 */
final class JobContextChanges extends ExecutionContext {

    private final transient ContextCodec contexts;
    private final Set<String> changed = ConcurrentHashMap.newKeySet();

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

    /** Returns null if there are no changes. Throws if a value cannot reach the manager. */
    @Nullable
    String serialized() {
        return serialized(key -> {
            throw new IllegalStateException(
                    "The job's context cannot carry the value of '%s', a %s, because the repository's serializer cannot write it and read it back. Put a text or a number there, or keep the value in a bean."
                            .formatted(key, requireNonNull(get(key)).getClass().getName()));
        });
    }

    /** @param onUnstorable is given the key of each value that is left out */
    @Nullable
    String serialized(Consumer<String> onUnstorable) {
        ExecutionContext changes = new ExecutionContext();
        for (String key : changed) {
            ExecutionContext alone = new ExecutionContext();
            alone.put(key, get(key));
            if (ContextCodec.isPlain(alone) || contexts.writeIfReadable(alone) != null) {
                changes.put(key, alone.get(key));
            } else {
                onUnstorable.accept(key);
            }
        }
        return changes.isEmpty() ? null : contexts.write(changes);
    }
}
