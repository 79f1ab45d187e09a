package dev.partita.internal.model;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.repository.ExecutionContextSerializer;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Writes and reads execution contexts with the application's serializer.
 *
 * @param shortLength how much of a context fits in {@code SHORT_CONTEXT}
 */
public record ContextCodec(ExecutionContextSerializer serializer, Charset charset, int shortLength) {

    private static final Set<Class<?>> PLAIN =
            Set.of(String.class, Long.class, Integer.class, Double.class, Boolean.class);

    /** Tells whether the values are all immutable, and of types that every serializer reads back. */
    public static boolean isPlain(ExecutionContext context) {
        return context.entrySet().stream()
                .allMatch(entry -> PLAIN.contains(entry.getValue().getClass()));
    }

    public String write(ExecutionContext context) {
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream(512);
            serializer.serialize(new HashMap<>(context.toMap()), out);
            return out.toString(charset);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not write an execution context", e);
        }
    }

    public ExecutionContext read(String text) {
        try {
            return new ExecutionContext(serializer.deserialize(new ByteArrayInputStream(text.getBytes(charset))));
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read an execution context", e);
        }
    }

    /** Returns null if the serializer cannot write the context and read it back. */
    public @Nullable String writeIfReadable(ExecutionContext context) {
        try {
            String text = write(context);
            read(text);
            return text;
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(ContextCodec.class)
                    .warn(
                            "The context values {} are not stored, because they cannot be serialized and read back: {}",
                            context.toMap().keySet(),
                            e.toString());
            return null;
        }
    }

    /** Returns what Spring Batch keeps in {@code SHORT_CONTEXT}. */
    public String shortForm(String text) {
        return text.length() > shortLength ? text.substring(0, shortLength - 8) + " ..." : text;
    }

    /** Returns what Spring Batch keeps in {@code SERIALIZED_CONTEXT}. */
    public @Nullable String longForm(String text) {
        return text.length() > shortLength ? text : null;
    }
}
