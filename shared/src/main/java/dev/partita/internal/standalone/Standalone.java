package dev.partita.internal.standalone;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Starts a manager or a worker as an application of its own. */
public final class Standalone {

    private Standalone() {}

    public static ConfigurableApplicationContext run(
            List<Class<?>> sources, Map<String, Object> roleDefaults, String[] arguments) throws IOException {
        Properties defaults =
                PropertiesLoaderUtils.loadProperties(new ClassPathResource("defaults.properties", Standalone.class));
        defaults.putAll(roleDefaults);
        SpringApplication boot = new SpringApplication(Logins.class);
        boot.addPrimarySources(sources);
        boot.setDefaultProperties(defaults);
        return boot.run(arguments);
    }
}
