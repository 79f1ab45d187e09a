package dev.partita.system.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A reverse proxy on loopback that serves a manager under a path prefix, and nothing outside it. */
final class PrefixProxy implements AutoCloseable {

    private static final String OF_THE_CONNECTION =
            "(?i)host|connection|content-length|transfer-encoding|keep-alive|upgrade|date";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final String prefix;

    PrefixProxy(String prefix, URI manager) throws IOException {
        this.prefix = prefix;
        server.createContext(prefix + "/", exchange -> forward(exchange, manager));
        server.start();
    }

    String root() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + prefix;
    }

    private void forward(HttpExchange exchange, URI manager) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(manager + exchange.getRequestURI().toString().substring(prefix.length())))
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()))
                .headers(
                        "X-Forwarded-Prefix",
                        prefix,
                        "X-Forwarded-Host",
                        exchange.getRequestHeaders().getFirst("Host"),
                        "X-Forwarded-Proto",
                        "http");
        copy(exchange.getRequestHeaders(), request::header);
        HttpResponse<byte[]> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        copy(response.headers().map(), exchange.getResponseHeaders()::add);
        exchange.sendResponseHeaders(response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
        exchange.getResponseBody().write(response.body());
        exchange.close();
    }

    private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
        headers.forEach((name, values) -> values.stream()
                .filter(value -> !name.matches(OF_THE_CONNECTION))
                .forEach(value -> to.accept(name, value)));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
