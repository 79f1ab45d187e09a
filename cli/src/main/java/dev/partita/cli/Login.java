package dev.partita.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** How to reach the cluster of a running {@code up}, whose process id tells a live file from a leftover. */
record Login(URI url, String user, String password, long pid) {
    private static final String FILE = "login.json";

    static Optional<Login> ofRunningCluster(Path dataFolder) {
        return Optional.of(dataFolder.resolve(FILE))
                .filter(Files::isReadable)
                .map(file -> JsonMapper.shared().readValue(file, Login.class))
                .filter(login -> ProcessHandle.of(login.pid).isPresent());
    }

    /** Writes a file that only this user can read, and that goes when this JVM does. */
    void publish(Path dataFolder) throws IOException {
        Path draft = Files.createTempFile(dataFolder, FILE, null);
        Files.write(draft, JsonMapper.shared().writeValueAsBytes(this));
        Files.move(draft, dataFolder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE)
                .toFile()
                .deleteOnExit();
    }

    @Override
    public String toString() {
        return user + " at " + url;
    }
}
