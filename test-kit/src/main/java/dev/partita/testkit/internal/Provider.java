package dev.partita.testkit.internal;

import java.util.Map;

/** Where the database and the broker come from. */
public final class Provider {
    private Provider() {}

    public static Server database(Home home, Endpoint endpoint) {
        return new PostgresProgram(
                PostgresProgram.installed().orElseThrow(() -> missing("postgres")), "installed", home, endpoint);
    }

    public static BrokerServer broker(Home home, Endpoint endpoint, Map<String, String> settings) {
        return new RabbitProgram(
                RabbitProgram.installed().orElseThrow(() -> missing("rabbitmq-server")), home, endpoint, settings);
    }

    private static IllegalStateException missing(String program) {
        return new IllegalStateException(program + " is not on PATH. Install it.");
    }
}
