package dev.partita.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.testkit.PartitaClient;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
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

    @Option(
            names = "--ensure",
            description =
                    "For cron: launch the run, or restart it if it failed or stopped, or do nothing if it is going or has completed. Implies --wait.")
    boolean ensure;

    RunCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        String path = "/jobs/" + URLEncoder.encode(job, UTF_8).replace("+", "%20") + "/runs";
        return options.show(
                context,
                client -> {
                    PartitaClient.Response answer =
                            client.send("POST", ensure ? path + "/ensure" : path, Map.of("parameters", parameters));
                    if (options.manager.json && answer.body().has("runId")) {
                        context.terminal().json(answer.body());
                    }
                    return answer.expect(ensure ? 200 : 201);
                },
                ensure || options.await);
    }
}
