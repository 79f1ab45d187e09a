package dev.partita.cli;

import dev.partita.testkit.PartitaClient;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The options of the commands that end by showing a run. */
final class RunOptions {
    @Mixin
    ManagerOptions manager = new ManagerOptions();

    @Option(
            names = "--wait",
            description = "Follow the run to its end; exit with 0 if it COMPLETED, 1 if it FAILED, 3 if it STOPPED.")
    boolean await;

    /** Makes the request, shows the run that it returns, and gives the exit status. */
    int show(Context context, Function<PartitaClient, JsonNode> request) throws InterruptedException {
        return show(context, request, await);
    }

    int show(Context context, Function<PartitaClient, JsonNode> request, boolean await) throws InterruptedException {
        Terminal terminal = context.terminal();
        return manager.call(context, client -> {
            Run run = new Run(request.apply(client));
            if (await && !run.hasEnded()) {
                terminal.note("Following run " + run.id() + ". Ctrl-C leaves it running.");
                run = new RunWatcher(client, terminal).await(run, () -> {});
            }
            if (manager.json) {
                terminal.json(run.json());
            } else {
                terminal.print(run.describe());
            }
            return await ? ExitStatus.of(run) : ExitStatus.OK;
        });
    }
}
