package dev.partita.system.platform;

import dev.partita.system.support.Services;
import dev.partita.testkit.internal.Child;
import dev.partita.testkit.internal.Command;
import dev.partita.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A PgBouncer in front of the tests' database, with one pool in each mode. */
final class PgBouncer implements AutoCloseable {

    private final int port = Loopback.freePort();
    private final Child process;

    PgBouncer(String database) throws IOException {
        Optional<Path> program = Command.find("pgbouncer", "/usr/sbin");
        Services.require(program.isPresent(), "PgBouncer", "a database behind a pooler");
        Path dir = Services.workFolder("pgbouncer");
        String server = "host=%s port=%d dbname=%s user=%s password=%s"
                .formatted(
                        Loopback.HOST,
                        Services.database().port(),
                        database,
                        Services.database().username(),
                        Services.database().password());
        // PgBouncer refuses to run as root. It reads its settings before it changes its user.
        Path settings = Files.writeString(dir.resolve("pgbouncer.ini"), """
                [databases]
                session = %1$s pool_mode=session
                transaction = %1$s pool_mode=transaction
                [pgbouncer]
                listen_addr = %2$s
                listen_port = %3$d
                unix_socket_dir =
                auth_type = any
                default_pool_size = 40
                ignore_startup_parameters = extra_float_digits
                %4$s
                """.formatted(
                server, Loopback.HOST, port, System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
        process = Child.start(
                "PgBouncer",
                new ProcessBuilder(program.orElseThrow().toString(), settings.toString()),
                dir.resolve("log"),
                Child.Signal.KILL);
        process.awaitReady(() -> process.log().contains("process up"));
    }

    /** @param mode {@code session} or {@code transaction} */
    String url(String mode) {
        return "jdbc:postgresql://%s:%d/%s?prepareThreshold=0".formatted(Loopback.HOST, port, mode);
    }

    @Override
    public void close() {
        process.close();
    }
}
