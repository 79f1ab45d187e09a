package dev.partita.jakarta.internal;

import dev.partita.jakarta.internal.artifact.ArtifactBeans;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Makes a job of each Jakarta Batch job XML file. Managers and workers load the same definitions. */
@AutoConfiguration
public final class JakartaBatchAutoConfiguration {

    private JakartaBatchAutoConfiguration() {}

    @Bean
    static JobRegistrar partitaJakartaBatchJobs(Environment environment) {
        return new JobRegistrar(
                Binder.get(environment).bindOrCreate(JakartaBatchProperties.PREFIX, JakartaBatchProperties.class));
    }

    @Bean
    static ArtifactBeans partitaJakartaBatchArtifactBeans() {
        return new ArtifactBeans();
    }
}
