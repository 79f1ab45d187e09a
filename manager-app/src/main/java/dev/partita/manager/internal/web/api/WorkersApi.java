package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.manager.internal.launch.Refusal;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Listing workers, and giving them orders, which they pick up with their next heartbeat. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/workers")
record WorkersApi(NodeTable nodes) {

    record WorkerView(
            String name,
            String status,
            int slots,
            int running,
            String pool,
            @Nullable String version,
            Instant startedAt,
            Instant heartbeatAt) {}

    record Concurrency(@Nullable Integer concurrency) {}

    @GetMapping
    Page<WorkerView> workers() {
        List<WorkerView> workers = new ArrayList<>();
        for (NodeTable.Node node : nodes.all()) {
            NodeTable.WorkerReport worker = node.worker();
            if (worker != null) {
                workers.add(new WorkerView(
                        node.name(),
                        ClusterView.statusOf(node),
                        worker.slots(),
                        worker.running(),
                        worker.pool(),
                        node.version(),
                        node.startedAt(),
                        node.heartbeatAt()));
            }
        }
        return new Page<>(workers, null);
    }

    @PutMapping("/{name}/concurrency")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @RequestBody(
            content = @Content(mediaType = "application/json", schema = @Schema(implementation = Concurrency.class)))
    void resize(@PathVariable String name, InputStream body) throws IOException {
        Integer slots =
                Bodies.read(body, Concurrency.class, "{\"concurrency\": 8}").concurrency();
        Auditor.describe(
                "Ask worker %s, which has %s slots, for %s".formatted(name, slotsOf(name), String.valueOf(slots)));
        if (slots == null || slots < 1 || slots > NodeTable.MAX_SLOTS) {
            throw Refusal.invalid("concurrency is %s, but must be from 1 to %d".formatted(slots, NodeTable.MAX_SLOTS));
        }
        order(name, slots, null);
    }

    @PostMapping("/{name}/drain")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void drain(@PathVariable String name) {
        Auditor.describe("Drain worker %s".formatted(name));
        order(name, null, true);
    }

    @PostMapping("/{name}/resume")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void resume(@PathVariable String name) {
        Auditor.describe("Resume worker %s".formatted(name));
        order(name, null, false);
    }

    private String slotsOf(String name) {
        return workers().items().stream()
                .filter(worker -> worker.name().equals(name))
                .map(worker -> Integer.toString(worker.slots()))
                .findFirst()
                .orElse("no");
    }

    private void order(String name, @Nullable Integer slots, @Nullable Boolean drain) {
        if (!nodes.order(name, slots, drain)) {
            throw Refusal.notFound("No live worker is named '%s'".formatted(name));
        }
    }
}
