package dev.partita.system.chaos;

import dev.partita.testkit.Broker;
import dev.partita.testkit.internal.Loopback;
import java.util.Map;
import java.util.Random;

/** The broker of a drill, with one node or several. */
interface Brokers extends AutoCloseable {

    String description();

    Map<String, String> settings();

    /** Kills one node, and returns what starts it again. */
    Runnable killOne(Random random);

    @Override
    void close();

    /** The broker that the tests share, which stays up afterwards. */
    record Single(Broker broker) implements Brokers {

        @Override
        public String description() {
            return broker.description();
        }

        @Override
        public Map<String, String> settings() {
            return Map.of(
                    "spring.rabbitmq.addresses", Loopback.HOST + ":" + broker.port(),
                    "spring.rabbitmq.username", broker.username(),
                    "spring.rabbitmq.password", broker.password());
        }

        @Override
        public Runnable killOne(Random random) {
            broker.crash();
            return broker::restart;
        }

        @Override
        public void close() {}
    }
}
