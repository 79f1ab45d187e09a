package dev.partita.manager.internal.event;

import dev.partita.PartitaEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Some of the application's own listeners. Its name has a space or brackets, which no webhook's name can have. */
record Listeners(
        String name, List<String> types, ApplicationContext application, Predicate<ApplicationListener<?>> which)
        implements Receiver {
    /** The name for the listeners that take events of every kind. Every manager has this receiver. */
    static final String OTHERS = "(other listeners)";

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private record Published(String id, String type, Instant timestamp, Map<String, Object> data)
            implements PartitaEvent {}

    /** Has Spring decide which listeners of one context take a payload, and call them. */
    private static final class Multicaster extends SimpleApplicationEventMulticaster {
        Multicaster(AbstractApplicationContext context) {
            super(context.getBeanFactory());
            context.getApplicationListeners().forEach(this::addApplicationListener);
            Stream.of(context.getBeanNamesForType(ApplicationListener.class, true, false))
                    .forEach(this::addApplicationListenerBean);
        }

        Collection<ApplicationListener<?>> taking(Class<?> payload) {
            var sample = new PayloadApplicationEvent<>(this, this, ResolvableType.forClass(payload));
            return getApplicationListeners(sample, sample.getResolvableType());
        }

        void call(ApplicationListener<?> listener, PayloadApplicationEvent<?> event) {
            invokeListener(listener, event);
        }
    }

    /**
     * Returns a receiver for each listener that asks for Partita's events, so that a manager without it cannot take its
     * deliveries. Listeners for events of every kind share one receiver.
     */
    static List<Receiver> of(ApplicationContext application) {
        List<String> names = multicastersOf(application)
                .flatMap(multicaster -> multicaster.taking(PartitaEvent.class).stream()
                        .filter(listener -> !multicaster.taking(Object.class).contains(listener)))
                .map(Listeners::nameOf)
                .distinct()
                .toList();
        List<Receiver> receivers = new ArrayList<>();
        names.forEach(name -> receivers.add(
                new Listeners(name, ALL_TYPES, application, one -> nameOf(one).equals(name))));
        receivers.add(new Listeners(OTHERS, ALL_TYPES, application, one -> !names.contains(nameOf(one))));
        if (!names.isEmpty()) {
            // Format 2 stored one delivery for all listeners.
            receivers.add(new Listeners("(application)", List.of(), application, one -> true));
        }
        return receivers;
    }

    @Override
    public void deliver(EventTable.Delivery delivery) {
        Map<String, Object> data = JSON.readerForMapOf(Object.class).at("/data").readValue(delivery.payload());
        var event = new PayloadApplicationEvent<>(
                application,
                new Published(delivery.eventId().toString(), delivery.type(), delivery.at(), data),
                ResolvableType.forClass(PartitaEvent.class));
        multicastersOf(application)
                .forEach(multicaster -> multicaster.taking(PartitaEvent.class).stream()
                        .filter(which)
                        .forEach(listener -> multicaster.call(listener, event)));
    }

    private static Stream<Multicaster> multicastersOf(ApplicationContext application) {
        return Stream.iterate(application, Objects::nonNull, ApplicationContext::getParent)
                .flatMap(context -> context instanceof AbstractApplicationContext usual
                        ? Stream.of(new Multicaster(usual))
                        : Stream.empty());
    }

    /** Leaves out a method's parameters, and the part of a generated class's name that differs between processes. */
    private static String nameOf(ApplicationListener<?> listener) {
        String id = listener instanceof SmartApplicationListener smart ? smart.getListenerId() : "";
        return "listener "
                + (id.isEmpty() ? AopProxyUtils.ultimateTargetClass(listener).getName() : id)
                        .replaceFirst("(\\(|\\$\\$).*", "");
    }
}
