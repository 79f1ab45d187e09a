package dev.partita.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "redo", description = "Undo partitions, and run them from their start.")
final class RedoCommand implements Callable<Integer> {

    private final Context context;

    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    long id;

    @Parameters(
            index = "1..*",
            paramLabel = "NAME=VALUE",
            description = "New values for parameters that do not identify the run.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @ArgGroup(multiplicity = "1")
    PartitionOptions.Choice choice = new PartitionOptions.Choice();

    @Mixin
    PartitionOptions partitions = new PartitionOptions();

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "For the audit record.")
    String reason = "";

    @Mixin
    RunOptions options = new RunOptions();

    RedoCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(
                context,
                client -> partitions.send(context, client, id, "redo", choice, CorrectionBody.of(reason, parameters)));
    }
}
