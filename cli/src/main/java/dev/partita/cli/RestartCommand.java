package dev.partita.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "restart", description = "Resume a failed or stopped run from its checkpoints.")
final class RestartCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "RUN", description = "The run's id.")
    long id;

    @Mixin
    RunOptions options = new RunOptions();

    RestartCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(context, client -> {
            client.send("POST", "/runs/" + id + "/restart", null).expect(202);
            return client.run(id);
        });
    }
}
