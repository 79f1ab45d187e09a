package dev.partita.cli;

import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "days", description = "List a job's days. Default: those of this month.")
final class DaysCommand implements Callable<Integer> {
    private final Context context;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Mixin
    DayOptions days = new DayOptions();

    @Mixin
    ManagerOptions manager = new ManagerOptions();

    DaysCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (days.from == null && days.to == null) {
            YearMonth month = YearMonth.now(ZoneId.systemDefault());
            days.from = month.atDay(1);
            days.to = month.atEndOfMonth();
        }
        Map<String, Object> range = days.range(command);
        return manager.call(context, client -> {
            JsonNode answer = client.get(days.listPath(range)).expect(200);
            manager.print(context.terminal(), answer, DayOptions::show);
            return ExitStatus.OK;
        });
    }
}
