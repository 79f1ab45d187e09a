package dev.partita.internal.transport;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;

/**
 * Leaves RabbitMQ to the auto-configuration of the application's own Spring Boot version. That is in
 * {@code spring-boot-amqp} up to 4.1, and in {@code spring-boot-rabbitmq} from 4.2. Partita depends on both, so an
 * application on 4.0 or 4.1 also gets the jar of 4.2, which must stay unused.
 */
final class RabbitAutoConfigurationFilter implements AutoConfigurationImportFilter {

    @Override
    public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
        boolean before42 = String.valueOf(SpringBootVersion.getVersion()).matches("4\\.[01]\\..*");
        boolean[] keep = new boolean[candidates.length];
        for (int i = 0; i < keep.length; i++) {
            String candidate = candidates[i];
            keep[i] = !(before42 && candidate != null && candidate.startsWith("org.springframework.boot.rabbitmq."));
        }
        return keep;
    }
}
