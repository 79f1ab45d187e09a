package dev.partita.cli;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What surrounds a command: the terminal, the environment, and the checkout that it was built in. */
record Context(Terminal terminal, Map<String, String> environment) {

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    /** Where {@code up} keeps its data, and where the client commands look for its login. */
    Path dataFolder() {
        return variable("PARTITA_DATA")
                .map(Path::of)
                .orElseGet(() -> inCheckout(".partita"))
                .toAbsolutePath();
    }

    static Path inCheckout(String path) {
        try {
            Path code = Path.of(Context.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return code.resolve("../../..").resolve(path).normalize();
        } catch (URISyntaxException e) {
            throw new IllegalStateException("Cannot tell which folder this command was built in", e);
        }
    }
}
