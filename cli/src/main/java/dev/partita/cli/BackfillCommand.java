package dev.partita.cli;

import dev.partita.testkit.PartitaClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "backfill",
        description =
                "Launch a job for each business day of a range, and restart those that failed or stopped. It is safe to repeat.")
final class BackfillCommand implements Callable<Integer> {
    private final Context context;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Mixin
    DayOptions days = new DayOptions();

    @Parameters(
            index = "1..*",
            paramLabel = "NAME=VALUE",
            description = "The other parameters. {date} stands for the day.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(names = "--dry-run", description = "Only show what would be done.")
    boolean dryRun;

    @Option(names = "--wait", description = "Follow the days in order, up to the first that does not complete.")
    boolean await;

    @Mixin
    ManagerOptions manager = new ManagerOptions();

    BackfillCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        Map<String, Object> body = days.range(command);
        body.putAll(Map.of("parameters", parameters, "dryRun", dryRun));
        return manager.call(context, client -> {
            JsonNode answer = client.send("POST", days.path("/backfills"), body).expect(dryRun ? 200 : 202);
            manager.print(context.terminal(), answer, BackfillCommand::show);
            return await && !dryRun ? follow(client, body) : ExitStatus.OK;
        });
    }

    private static void show(JsonNode answer, Terminal terminal) {
        var rows = new ArrayList<>(List.of(List.of("DATE", "ACTION", "RUN")));
        answer.path("items")
                .forEach(day -> rows.add(
                        List.of(day.path("date").asString(), day.path("action").asString(), DayOptions.runOf(day))));
        terminal.table(rows);
    }

    private int follow(PartitaClient client, Map<String, Object> range) throws InterruptedException {
        Terminal terminal = context.terminal();
        for (JsonNode day : client.get(days.listPath(range)).expect(200).path("items")) {
            if (day.hasNonNull("runId")
                    && !day.hasNonNull("passedOverFor")
                    && !day.path("status").asString().equals("COMPLETED")) {
                if (day.path("purged").asBoolean(false)) {
                    terminal.note("Day %s has not completed, and its run has been purged"
                            .formatted(day.path("date").asString()));
                    return ExitStatus.RUN_FAILED;
                }
                terminal.note("Following day %s. Ctrl-C leaves the runs going."
                        .formatted(day.path("date").asString()));
                Run run = new RunWatcher(client, terminal)
                        .await(new Run(client.run(day.path("runId").asLong())), () -> {});
                if (ExitStatus.of(run) != ExitStatus.OK) {
                    terminal.note(run.describe());
                    return ExitStatus.of(run);
                }
            }
        }
        return ExitStatus.OK;
    }
}
