package dev.partita.worker.internal.attempt;

import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.StepMarks;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A partition's context as the database has it.
 *
 * @param plainValues a copy of its values if they are all immutable, which spares serializing it to find a change
 */
record StoredContext(String text, @Nullable Map<String, Object> plainValues) {

    static StoredContext of(String text, ExecutionContext context) {
        return new StoredContext(text, plainValuesOf(context));
    }

    /** Returns what the database will have once the context is stored. */
    StoredContext changedTo(ExecutionContext context, ContextCodec codec) {
        Map<String, Object> values = plainValuesOf(context);
        if (values != null && values.equals(plainValues)) {
            return this;
        }
        ExecutionContext unmarked = new ExecutionContext(context);
        unmarked.remove(StepMarks.FINISHED);
        return new StoredContext(codec.write(unmarked), values);
    }

    private static @Nullable Map<String, Object> plainValuesOf(ExecutionContext context) {
        if (!ContextCodec.isPlain(context)) {
            return null;
        }
        Map<String, Object> values = new HashMap<>(context.toMap());
        // These alone are not worth a write.
        ContextKeys.NOTES.forEach(values::remove);
        values.remove(StepMarks.FINISHED);
        return values;
    }
}
