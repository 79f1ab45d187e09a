package dev.partita.manager.internal.event;

import dev.partita.PartitaEvent;
import dev.partita.internal.ledger.run.EventTable;
import java.time.Instant;
import java.util.Map;
import org.springframework.context.ApplicationEventPublisher;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Publishes events to the application's own listeners. */
record Listeners(ApplicationEventPublisher publisher) implements Receiver {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private record Published(String id, String type, Instant timestamp, Map<String, Object> data)
            implements PartitaEvent {}

    /** No webhook's name can have brackets. */
    @Override
    public String name() {
        return "(application)";
    }

    @Override
    public boolean wants(String type) {
        return true;
    }

    @Override
    public void deliver(EventTable.Delivery delivery) {
        Map<String, Object> data = JSON.readerForMapOf(Object.class).at("/data").readValue(delivery.payload());
        publisher.publishEvent(new Published(delivery.eventId().toString(), delivery.type(), delivery.at(), data));
    }
}
