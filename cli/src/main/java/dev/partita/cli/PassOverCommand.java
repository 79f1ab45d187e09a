package dev.partita.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "pass-over",
        description = "Let later days go on without these. Days that have completed are left alone.")
final class PassOverCommand implements Callable<Integer> {
    private final Context context;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Mixin
    DayOptions days = new DayOptions();

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "For the audit record.")
    String reason = "";

    @Mixin
    ManagerOptions manager = new ManagerOptions();

    PassOverCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        Map<String, Object> body = days.range(command);
        body.put("reason", reason);
        return manager.call(context, client -> {
            JsonNode answer =
                    client.send("POST", days.path("/days/pass-over"), body).expect(200);
            manager.print(context.terminal(), answer, DayOptions::show);
            return ExitStatus.OK;
        });
    }
}
