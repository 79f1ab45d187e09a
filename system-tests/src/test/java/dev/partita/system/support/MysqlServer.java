package dev.partita.system.support;

import dev.partita.testkit.internal.Child;
import dev.partita.testkit.internal.Command;
import dev.partita.testkit.internal.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.springframework.util.function.ThrowingSupplier;

/** MariaDB or MySQL, on a free loopback port and with its data in a folder of its own. */
final class MysqlServer extends BusinessServer {

    private static final String USERS = """
            flush privileges;
            create database if not exists bank;
            create user if not exists app@'127.0.0.1' identified by '%1$s';
            create user if not exists other@'127.0.0.1' identified by '%1$s';
            grant all on bank.* to app@'127.0.0.1';
            grant all on bank.* to other@'127.0.0.1';
            """;

    private final Kind kind;
    private final Path dir;
    private final int port = Loopback.freePort();
    private final List<String> command;

    private Child process;

    MysqlServer(Kind kind, Path dir) {
        this.kind = kind;
        this.dir = dir;
        String program = programOf(kind).orElseThrow().toString();
        String user = "--user=" + System.getProperty("user.name");
        String data = "--datadir=" + dir.resolve("data");
        Path users = ThrowingSupplier.of(() ->
                        Files.writeString(Files.createDirectories(dir).resolve("users.sql"), USERS.formatted(PASSWORD)))
                .get();
        if (kind == Kind.MARIADB) {
            Command.output(
                    "mariadb-install-db", "--no-defaults", user, data, "--skip-test-db", "--innodb-log-file-size=8M");
        } else {
            Command.output(program, "--no-defaults", "--initialize-insecure", user, data);
        }
        command = List.of(
                program,
                "--no-defaults",
                user,
                data,
                "--bind-address=" + Loopback.HOST,
                "--port=" + port,
                "--socket=" + dir.resolve("socket"),
                "--skip-name-resolve",
                "--init-file=" + users,
                kind == Kind.MARIADB ? "--innodb-log-file-size=8M" : "--mysqlx=OFF");
        restart();
    }

    static Optional<Path> programOf(Kind kind) {
        Optional<Path> program = kind == Kind.MARIADB
                ? Optional.of(Path.of("/usr/sbin/mariadbd"))
                : Optional.ofNullable(System.getenv("MYSQL_HOME")).map(home -> Path.of(home, "bin", "mysqld"));
        return program.filter(Files::isExecutable);
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void crash() {
        process.end(Child.Signal.KILL);
    }

    @Override
    public void restart() {
        if (process != null) {
            process.close();
        }
        process = Child.start(kind.tenant(), new ProcessBuilder(command), dir.resolve("server.log"), Child.Signal.KILL);
        process.awaitReady(this::answers);
    }

    @Override
    public void close() {
        process.close();
    }

    private boolean answers() {
        try (Connection connection = dataSource().getConnection()) {
            return connection.isValid(5);
        } catch (SQLException notYet) {
            return false;
        }
    }
}
