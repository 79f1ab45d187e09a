package dev.partita.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "workers", description = "List the workers.")
final class WorkersCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    ManagerOptions manager = new ManagerOptions();

    WorkersCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return manager.call(context, client -> {
            show(client.workers(), context.terminal());
            return ExitStatus.OK;
        });
    }

    private void show(List<JsonNode> workers, Terminal terminal) {
        if (manager.json) {
            terminal.json(Map.of("items", workers));
        } else if (workers.isEmpty()) {
            terminal.print("No worker has registered.");
        } else {
            var rows = new ArrayList<>(List.of(List.of("WORKER", "STATUS", "SLOTS", "RUNNING")));
            for (JsonNode worker : workers) {
                rows.add(Stream.of("name", "status", "slots", "running")
                        .map(field -> worker.path(field).asString(""))
                        .toList());
            }
            terminal.table(rows);
        }
    }
}
