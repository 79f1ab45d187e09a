package dev.partita.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rerun", description = "Let failed or stopped partitions go on from their checkpoints.")
final class RerunCommand implements Callable<Integer> {

    private final Context context;

    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    long id;

    @ArgGroup(multiplicity = "1")
    PartitionOptions.Choice choice = new PartitionOptions.Choice();

    @Mixin
    PartitionOptions partitions = new PartitionOptions();

    @Option(names = "--reason", paramLabel = "TEXT", description = "For the audit record.")
    @Nullable
    String reason;

    @Mixin
    RunOptions options = new RunOptions();

    RerunCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(
                context,
                client -> partitions.send(context, client, id, "rerun", choice, CorrectionBody.of(reason, Map.of())));
    }
}
