package dev.partita.worker.internal.checkpoint;

import dev.partita.internal.springbatch.repository.ContextCodec;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** What a partition has put in its copy of the job's context. That commits with its checkpoints, and goes to the manager. */
final class JobContextChanges {

    private final JobExecution job;
    private final ContextCodec contexts;
    private final Map<String, Object> managers;
    private final Set<String> unstorable = new HashSet<>();

    /** @param committed the changes of earlier attempts, which this one starts from */
    JobContextChanges(JobExecution job, @Nullable String committed, ContextCodec contexts) {
        this.job = job;
        this.contexts = contexts;
        this.managers = Map.copyOf(job.getExecutionContext().toMap());
        if (committed != null) {
            contexts.read(committed).toMap().forEach(job.getExecutionContext()::put);
        }
    }

    /** Returns null if there are none. A value that cannot be stored stays in this attempt, with a warning. */
    @Nullable
    String serialized() {
        ExecutionContext changes = new ExecutionContext();
        job.getExecutionContext().toMap().forEach((key, value) -> {
            if (!value.equals(managers.get(key)) && isStorable(key, value)) {
                changes.put(key, value);
            }
        });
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
