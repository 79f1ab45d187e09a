package dev.partita.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Launch a job.")
final class RunCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(index = "0", paramLabel = "JOB", description = "The job's name.")
    String job = "";

    @Parameters(index = "1..*", paramLabel = "NAME=VALUE", description = "The job's parameters.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Mixin
    RunOptions options = new RunOptions();

    RunCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return options.show(context, client -> client.launch(job, parameters));
    }
}
