package dev.partita.system.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import dev.partita.system.support.InProcessCluster;
import dev.partita.testkit.Broker;
import dev.partita.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A RabbitMQ as an operations team would set it up: a virtual host, TLS with client certificates, queues with arguments
 * of their choosing, and the user "narrow", who may declare nothing.
 */
final class GuardedBroker implements AutoCloseable {

    private static final String PASSWORD = "secret";

    private static final String DEFINITIONS = """
            {"vhosts": [{"name": "batch"}],
             "users": [{"name": "broad", "password": "secret", "tags": ""}, {"name": "narrow", "password": "secret", "tags": ""}],
             "permissions": [
               {"user": "broad", "vhost": "batch", "configure": ".*", "write": ".*", "read": ".*"},
               {"user": "narrow", "vhost": "batch", "configure": "^$", "write": "^amq[.]default$", "read": "^(loans|late)[.]"}],
             "queues": [
               {"name": "loans.requests.default", "vhost": "batch", "durable": true, "auto_delete": false,
                "arguments": {"x-queue-type": "classic", "x-max-length": 100000}},
               {"name": "loans.parked", "vhost": "batch", "durable": true, "auto_delete": false,
                "arguments": {"x-queue-type": "quorum", "x-max-length": 1000}}]}
            """;

    private final Path dir;
    private final int tlsPort = Loopback.freePort();
    private final Broker broker;

    GuardedBroker(Path dir) throws Exception {
        this.dir = dir;
        generateKey("authority", "-ext", "bc:c");
        generateKey("node", "-signer", "authority", "-ext", "san=ip:127.0.0.1");
        KeyStore keys = KeyStore.getInstance(dir.resolve("keys.p12").toFile(), PASSWORD.toCharArray());
        Path authority = pem(
                "authority.pem", "CERTIFICATE", keys.getCertificate("authority").getEncoded());
        Path certificate =
                pem("node.pem", "CERTIFICATE", keys.getCertificate("node").getEncoded());
        Path key = pem(
                "node.key",
                "PRIVATE KEY",
                keys.getKey("node", PASSWORD.toCharArray()).getEncoded());
        broker = Broker.start(
                dir.resolve("broker"),
                Map.of(
                        "load_definitions",
                                Files.writeString(dir.resolve("definitions.json"), DEFINITIONS)
                                        .toString(),
                        "listeners.ssl.default", Loopback.HOST + ":" + tlsPort,
                        "ssl_options.cacertfile", authority.toString(),
                        "ssl_options.certfile", certificate.toString(),
                        "ssl_options.keyfile", key.toString(),
                        "ssl_options.verify", "verify_peer",
                        "ssl_options.fail_if_no_peer_cert", "true"));
    }

    /** Points a cluster at the TLS listener, with no keys yet. */
    InProcessCluster serve(InProcessCluster cluster, String user, String queuePrefix) {
        return cluster.with("spring.rabbitmq.port", String.valueOf(tlsPort))
                .with("spring.rabbitmq.virtual-host", "batch")
                .with("spring.rabbitmq.username", user)
                .with("spring.rabbitmq.password", PASSWORD)
                .with("spring.rabbitmq.ssl.enabled", "true")
                .with("partita.amqp.queue-prefix", queuePrefix);
    }

    String[] keyStores() {
        return Stream.of("key", "trust")
                .map(store -> "spring.rabbitmq.ssl." + store + "-store")
                .flatMap(store -> Stream.of(
                        store + "=" + dir.resolve("keys.p12").toUri(),
                        store + "-type=PKCS12",
                        store + "-password=" + PASSWORD))
                .toArray(String[]::new);
    }

    String[] bundle() {
        return new String[] {
            "spring.rabbitmq.ssl.bundle=broker",
            "spring.ssl.bundle.pem.broker.keystore.certificate="
                    + dir.resolve("node.pem").toUri(),
            "spring.ssl.bundle.pem.broker.keystore.private-key="
                    + dir.resolve("node.key").toUri(),
            "spring.ssl.bundle.pem.broker.truststore.certificate="
                    + dir.resolve("authority.pem").toUri()
        };
    }

    void declare(String queue) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri("amqp://broad:%s@%s:%d/batch".formatted(PASSWORD, Loopback.HOST, broker.port()));
        try (var connection = factory.newConnection();
                Channel channel = connection.createChannel()) {
            channel.queueDeclare(queue, true, false, false, Map.of());
        }
    }

    String log() throws IOException {
        return Files.readString(dir.resolve("broker/log"));
    }

    private void generateKey(String alias, String... options) throws Exception {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        line.addAll(List.of("-genkeypair", "-keyalg", "EC", "-keystore", "keys.p12", "-storepass", PASSWORD));
        line.addAll(List.of("-alias", alias, "-dname", "CN=" + alias, "-startdate", "-1d"));
        line.addAll(List.of(options));
        Process keytool = new ProcessBuilder(line)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
    }

    private Path pem(String file, String kind, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(
                dir.resolve(file), "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(kind, text));
    }

    @Override
    public void close() {
        broker.close();
    }
}
