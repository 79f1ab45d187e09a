package dev.partita.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "abandon",
        description = "End a failed or stopped run for good, and free its key. What it has written stays.")
final class AbandonCommand implements Callable<Integer> {

    private final Context context;

    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    long id;

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "For the audit record.")
    String reason = "";

    @Mixin
    RunOptions options = new RunOptions();

    AbandonCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(
                context,
                client -> client.send("POST", "/runs/" + id + "/abandon", Map.of("reason", reason))
                        .expect(202),
                false);
    }
}
