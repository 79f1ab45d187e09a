package dev.partita.system.production;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A receiver of webhooks on loopback. */
final class WebhookReceiver implements AutoCloseable {
    static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("a key that only the tests have".getBytes(UTF_8));

    record Post(Map<String, List<String>> headers, String body, int answer) {
        String id() {
            return headers.get("webhook-id").get(0);
        }

        JsonNode event() {
            return JsonMapper.shared().readTree(body);
        }

        boolean is(String type, long id) {
            return event().path("type").asString().equals(type)
                    && event().at("/data/id").asLong() == id;
        }
    }

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<Post> posts = new CopyOnWriteArrayList<>();
    private volatile int answer = 204;

    WebhookReceiver() throws IOException {
        server.createContext("/", exchange -> {
            Map<String, List<String>> headers = new HashMap<>();
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            Post post = new Post(headers, new String(exchange.getRequestBody().readAllBytes(), UTF_8), answer);
            posts.add(post);
            if (post.answer() > 0) {
                exchange.sendResponseHeaders(post.answer(), -1);
                exchange.close();
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:%d/hook".formatted(server.getAddress().getPort());
    }

    /** @param status 0 leaves the requests without an answer */
    void answerWith(int status) {
        answer = status;
    }

    List<Post> posts() {
        return posts;
    }

    Post awaitPost(Predicate<Post> which) {
        return await().until(() -> posts.stream().filter(which).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
