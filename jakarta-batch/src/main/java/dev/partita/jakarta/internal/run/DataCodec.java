package dev.partita.jakarta.internal.run;

import jakarta.batch.operations.BatchRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ConfigurableObjectInputStream;
import org.springframework.util.unit.DataSize;

/** Writes an artifact's {@link Serializable} data as text, and reads it back through an allow-list. */
public final class DataCodec {

    private static final String STANDARD =
            "java.lang.*;java.util.*;java.util.concurrent.atomic.*;java.math.*;java.time.**;java.sql.Date;java.sql.Time;java.sql.Timestamp";
    private static final int MAX_DEPTH = 100;

    private final Set<String> packages;
    private final ObjectInputFilter patterns;
    private final DataSize maxSize;
    private final @Nullable ClassLoader loader;

    /** Allows the standard classes, those in the given packages, and those that match the given patterns. */
    public DataCodec(Set<String> packages, List<String> patterns, DataSize maxSize, @Nullable ClassLoader loader) {
        this.packages = packages;
        this.patterns = ObjectInputFilter.Config.createFilter(STANDARD + ";" + String.join(";", patterns));
        this.maxSize = maxSize;
        this.loader = loader;
    }

    /** Refuses now what could not be read back, which a restart would find out too late. */
    @Nullable
    String write(@Nullable Serializable data, String what) {
        if (data == null) {
            return null;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(data);
        } catch (IOException e) {
            throw new BatchRuntimeException("Could not serialize " + what, e);
        }
        String text = checkSize(Base64.getEncoder().encodeToString(bytes.toByteArray()), what);
        read(text, what);
        return text;
    }

    @Nullable
    Serializable read(@Nullable Object text, String what) {
        if (text == null) {
            return null;
        }
        List<String> refusals = new ArrayList<>();
        byte[] bytes = Base64.getDecoder().decode(text.toString());
        try (ObjectInputStream in = new ConfigurableObjectInputStream(new ByteArrayInputStream(bytes), loader)) {
            in.setObjectInputFilter(found -> {
                objection(found).ifPresent(refusals::add);
                return refusals.isEmpty() ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
            });
            return (Serializable) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw refusals.isEmpty()
                    ? new BatchRuntimeException("Could not deserialize " + what, e)
                    : new BatchRuntimeException("Refused %s, because %s".formatted(what, refusals.get(0)));
        }
    }

    String checkSize(String text, String what) {
        if (text.length() > maxSize.toBytes()) {
            throw new BatchRuntimeException(
                    "Refused %s, because %d bytes are more than partita.jakarta-batch.max-data-size (%d)"
                            .formatted(what, text.length(), maxSize.toBytes()));
        }
        return text;
    }

    private Optional<String> objection(ObjectInputFilter.FilterInfo found) {
        if (found.depth() > MAX_DEPTH || found.arrayLength() > maxSize.toBytes()) {
            return Optional.of(
                    "it is nested more than %d deep, or has an array longer than partita.jakarta-batch.max-data-size"
                            .formatted(MAX_DEPTH));
        }
        Class<?> type = found.serialClass();
        while (type != null && type.isArray()) {
            type = type.getComponentType();
        }
        if (type == null
                || type.isPrimitive()
                || packages.contains(type.getPackageName())
                || patterns.checkInput(found) == ObjectInputFilter.Status.ALLOWED) {
            return Optional.empty();
        }
        return Optional.of(
                "it holds a %s. Add that class to partita.jakarta-batch.allowed-classes.".formatted(type.getName()));
    }
}
