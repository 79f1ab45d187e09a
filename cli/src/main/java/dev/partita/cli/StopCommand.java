package dev.partita.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "stop", description = "Stop a run at its partitions' next checkpoints.")
final class StopCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "RUN", description = "The run's id.")
    long id;

    @Mixin
    RunOptions options = new RunOptions();

    StopCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(context, client -> {
            client.send("POST", "/runs/" + id + "/stop", null).expect(202);
            return client.run(id);
        });
    }
}
