package dev.partita.system.benchmark.rival;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A small HTTP server at the paths of Partita's, so that one client starts, drives and times every system. */
final class Endpoints {

    private static final String API = "/partita/api/v1/";
    private static final JsonMapper JSON = new JsonMapper();

    /** Answers a call. The path is relative to the API's root, and cut at its slashes. */
    interface Api {
        Map<String, ?> answer(List<String> path, JsonNode body) throws Exception;
    }

    private Endpoints() {}

    static void serve(ApplicationContext context) throws IOException {
        // Otherwise each answer waits some 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Environment settings = context.getEnvironment();
        var address = new InetSocketAddress(
                settings.getRequiredProperty("server.address"),
                settings.getRequiredProperty("server.port", Integer.class));
        HttpServer server = HttpServer.create(address, 0);
        server.createContext("/actuator/health/readiness", exchange -> send(exchange, 200, Map.of("status", "UP")));
        context.getBeanProvider(Api.class)
                .ifAvailable(api -> server.createContext(API, exchange -> call(api, exchange)));
        server.start();
    }

    private static void call(Api api, HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().substring(API.length());
        try {
            Map<String, ?> answer = api.answer(List.of(path.split("/", -1)), JSON.readTree(exchange.getRequestBody()));
            send(exchange, exchange.getRequestMethod().equals("POST") ? 201 : 200, answer);
        } catch (Exception e) {
            send(exchange, 500, Map.of("detail", e.toString()));
        }
    }

    private static void send(HttpExchange exchange, int status, Map<String, ?> body) throws IOException {
        try (exchange) {
            byte[] bytes = JSON.writeValueAsBytes(body);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
