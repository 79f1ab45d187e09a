package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.transport.Transport;
import dev.partita.manager.internal.declaration.DeclarationTable;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.view.ClusterCounts;
import dev.partita.manager.internal.view.ClusterCounts.PoolView;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The routes for nodes and pools, for orders that workers pick up with their next heartbeat, and for what managers have declared. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE)
record ClusterApi(NodeTable nodes, Transport transport, ClusterCounts counts, DeclarationTable declared) {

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

    /** @param status that of the manager */
    record Declaration(
            long id, String manager, String status, String subject, Map<String, Object> value, Instant since) {}

    @GetMapping("/cluster")
    ClusterView cluster() {
        return ClusterView.of(nodes, transport);
    }

    @GetMapping("/pools")
    Page<PoolView> pools() {
        return Page.whole(counts.pools());
    }

    /** Never 404: an autoscaler asks before the pool has had any worker or work. */
    @GetMapping("/pools/{name}")
    PoolView pool(@PathVariable String name) {
        return counts.pools().stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst()
                .orElse(new PoolView(name, 0, 0, 0, 0, 0));
    }

    @GetMapping("/workers")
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
        return Page.whole(workers);
    }

    @PutMapping("/workers/{name}/concurrency")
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

    @PostMapping("/workers/{name}/drain")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void drain(@PathVariable String name) {
        Auditor.describe("Drain worker %s".formatted(name));
        order(name, null, true);
    }

    @PostMapping("/workers/{name}/resume")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void resume(@PathVariable String name) {
        Auditor.describe("Resume worker %s".formatted(name));
        order(name, null, false);
    }

    @GetMapping("/declarations")
    Page<Declaration> declarations() {
        return Page.whole(declared.all().stream()
                .map(row -> new Declaration(
                        row.id(),
                        row.manager(),
                        row.status(),
                        row.subject(),
                        JsonMapper.shared().readerForMapOf(Object.class).readValue(row.value()),
                        row.since()))
                .toList());
    }

    @DeleteMapping("/declarations/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void endDeclaration(@PathVariable long id) {
        Declaration found = declarations().items().stream()
                .filter(declaration -> declaration.id() == id)
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("There is no declaration " + id));
        Auditor.describe(
                "End what manager '%s' declared for %s: %s".formatted(found.manager(), found.subject(), found.value()));
        if (!declared.end(id)) {
            throw Refusal.conflict(
                    "Manager '%s' is up. Change its settings, and restart it.".formatted(found.manager()));
        }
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
