package dev.partita.manager.internal.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.manager.internal.launch.Refusal;
import java.io.IOException;
import java.io.InputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads request bodies with a mapper of its own, so that the application's Jackson settings have no effect. */
final class Bodies {

    private static final int MAX_BYTES = 1 << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Bodies() {}

    /** @param example shown when the body is not of this form */
    static <T> T read(InputStream body, Class<T> type, String example) throws IOException {
        byte[] bytes = body.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw Refusal.invalid("The body is larger than %d bytes".formatted(MAX_BYTES));
        }
        try {
            T value = JSON.readValue(bytes.length == 0 ? "{}".getBytes(UTF_8) : bytes, type);
            if (value == null) {
                throw Refusal.invalid("The body must be JSON like " + example);
            }
            return value;
        } catch (JacksonException e) {
            throw Refusal.invalid("The body must be JSON like %s. %s".formatted(example, e.getOriginalMessage()));
        }
    }
}
