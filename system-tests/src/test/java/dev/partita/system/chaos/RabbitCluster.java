package dev.partita.system.chaos;

import dev.partita.testkit.internal.Child;
import dev.partita.testkit.internal.Command;
import dev.partita.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.util.function.ThrowingSupplier;

/** Several nodes of the installed RabbitMQ on loopback, as one cluster. */
final class RabbitCluster implements Brokers {

    private record Member(String name, int port, int distributionPort) {}

    private final Path dir;
    private final String password = UUID.randomUUID().toString();
    private final int epmdPort = Loopback.freePort();
    private final List<Member> members;
    private final Map<Member, Child> processes = new HashMap<>();
    private final Child epmd;

    RabbitCluster(Path dir, int size) throws IOException {
        this.dir = Files.createDirectories(dir);
        this.members = IntStream.rangeClosed(1, size)
                .mapToObj(number ->
                        new Member("broker" + number + "@localhost", Loopback.freePort(), Loopback.freePort()))
                .toList();
        Files.writeString(dir.resolve("enabled_plugins"), "[].\n");
        for (Member member : members) {
            Files.writeString(dir.resolve(member.name() + ".conf"), """
                    listeners.tcp.default = %s:%d
                    default_user = partita
                    default_pass = %s
                    log.console = true
                    log.file = false
                    cluster_formation.peer_discovery_backend = classic_config
                    cluster_formation.classic_config.nodes.1 = %s
                    """.formatted(
                    Loopback.HOST, member.port(), password, members.get(0).name()));
        }
        epmd = Child.start("epmd", command("env", "epmd"), dir.resolve("epmd.log"), Child.Signal.KILL);
        members.forEach(this::start);
    }

    @Override
    public String description() {
        return "RabbitMQ with %d nodes".formatted(members.size());
    }

    @Override
    public Map<String, String> settings() {
        return Map.of(
                "spring.rabbitmq.addresses",
                members.stream()
                        .map(member -> Loopback.HOST + ":" + member.port())
                        .collect(Collectors.joining(",")),
                "spring.rabbitmq.username",
                "partita",
                "spring.rabbitmq.password",
                password);
    }

    @Override
    public Runnable killOne(Random random) {
        return kill(random.nextInt(members.size()));
    }

    /** Returns what starts the node again. */
    Runnable kill(int index) {
        Member victim = members.get(index);
        processes.get(victim).close();
        return () -> start(victim);
    }

    @Override
    public void close() {
        processes.values().forEach(Child::close);
        epmd.close();
    }

    private void start(Member member) {
        Path launcher = Command.find("rabbitmq-server", "/usr/lib/rabbitmq/bin").orElseThrow();
        // Packagers put a wrapper on PATH that changes the user and the folder; the real script lies beside its target.
        ProcessBuilder server = command(ThrowingSupplier.of(launcher::toRealPath)
                .get()
                .resolveSibling("rabbitmq-server")
                .toString());
        server.environment()
                .putAll(Map.of(
                        "RABBITMQ_NODENAME", member.name(),
                        "RABBITMQ_DIST_PORT", Integer.toString(member.distributionPort()),
                        "RABBITMQ_CONF_ENV_FILE", dir.resolve("none").toString(),
                        "RABBITMQ_CONFIG_FILE",
                                dir.resolve(member.name() + ".conf").toString(),
                        "RABBITMQ_ENABLED_PLUGINS_FILE",
                                dir.resolve("enabled_plugins").toString(),
                        "RABBITMQ_MNESIA_BASE", dir.resolve("data").toString(),
                        "RABBITMQ_LOG_BASE", dir.resolve("logs").toString(),
                        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS",
                                "+sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
                        // Makes the script become the broker instead of forking it.
                        "RUNNING_UNDER_SYSTEMD", "true"));
        Child process = Child.start(member.name(), server, dir.resolve(member.name() + ".log"), Child.Signal.KILL);
        processes.put(member, process);
        process.awaitReady(() -> Loopback.listens(member.port()));
    }

    /** The nodes share their home, and with it the cookie by which they know each other. */
    private ProcessBuilder command(String... words) {
        ProcessBuilder command = new ProcessBuilder(words).directory(dir.toFile());
        command.environment()
                .putAll(Map.of(
                        "HOME",
                        dir.toString(),
                        "LC_ALL",
                        "C.UTF-8",
                        "ERL_EPMD_ADDRESS",
                        Loopback.HOST,
                        "ERL_EPMD_PORT",
                        Integer.toString(epmdPort)));
        return command;
    }
}
