package dev.partita.internal.transport;

import java.util.Map;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The format of a message: {@code {"version": 1, "ledger": "...", "body": {...}}}. */
record MessageCodec(UUID ledger) {

    private static final int VERSION = 1;
    private static final int MAX_BYTES = 1 << 20;
    private static final JsonMapper JSON = JsonMapper.shared();

    byte[] write(Object body) {
        return JSON.writeValueAsBytes(Map.of("version", VERSION, "ledger", ledger, "body", body));
    }

    <T> T read(byte[] bytes, Class<T> type) {
        if (bytes.length > MAX_BYTES) {
            throw new UnusableMessageException("It has %d bytes; the limit is %d".formatted(bytes.length, MAX_BYTES));
        }
        try {
            JsonNode message = JSON.readTree(bytes);
            if (!message.path("version").isInt()
                    || message.path("version").intValue() != VERSION
                    || !message.path("body").isObject()) {
                throw new UnusableMessageException("It is not a Partita message of version " + VERSION);
            }
            if (!ledger.toString().equals(message.path("ledger").asString())) {
                throw new UnusableMessageException(
                        "It is for the ledger %s, and this is %s. Give each installation a partita.amqp.queue-prefix of its own"
                                .formatted(message.path("ledger"), ledger));
            }
            return JSON.treeToValue(message.path("body"), type);
        } catch (JacksonException e) {
            throw new UnusableMessageException(
                    "It cannot be read as a %s: %s".formatted(type.getSimpleName(), e.getOriginalMessage()));
        }
    }
}
