package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.RunControl;
import dev.partita.manager.internal.web.api.RunViews;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The page of one partition: its context, attempts, errors and log lines. */
@Controller
record PartitionPage(
        Ledger ledger, RunControl control, RunViews views, Templates templates, ConsoleProperties properties) {

    private static final String PATH = ConsoleAutoConfiguration.BASE + "/runs/{runId}/partitions/{id}";
    private static final int MAX_ATTEMPTS = 50;
    private static final int MAX_VALUE = 10_000;

    /** Enough for all that a worker keeps of an attempt by default. */
    private static final int MAX_LINES = 1_100;

    @GetMapping(PATH)
    View partition(
            @PathVariable long runId,
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Integer attempt,
            @RequestParam(defaultValue = "0") long after,
            Model model) {
        Run run = control.run(runId);
        PartitionSearch.Item item = views.partition(run, id);
        List<PartitionSearch.Attempt> attempts = ledger.search().attempts(id);
        Map<String, String> context = new TreeMap<>(ledger.values().contextOf(id));
        context.replaceAll((key, value) -> Failure.storable(value, MAX_VALUE));
        // Hide MapReduce's bookkeeping: the page already shows the subtask's name and labels.
        context.keySet().removeAll(List.of("partita.depth", "partita.labels"));
        model.addAttribute("run", run)
                .addAttribute("item", item)
                .addAttribute(
                        "attempts", attempts.subList(Math.max(0, attempts.size() - MAX_ATTEMPTS), attempts.size()))
                .addAttribute("last", attempts.isEmpty() ? null : attempts.get(attempts.size() - 1))
                .addAttribute("subtask", context.remove("partita.subtask"))
                .addAttribute("result", context.remove("partita.result"))
                .addAttribute("context", context);
        String traceId =
                ledger.traces().ofRun(runId).map(TraceTable.Origin::traceId).orElse(null);
        model.addAttribute("traceId", traceId)
                .addAttribute("traceUrl", traceId == null ? null : properties.linkTo(traceId));
        addLog(id, attempt == null ? item.attempts() : attempt, after, model);
        return templates.page("partition");
    }

    private void addLog(long id, int attempt, long after, Model model) {
        long start = Math.max(after, attempt * (LogTable.MAX_NUMBER + 1));
        List<LogTable.Line> lines = ledger.logs().read(id, start, MAX_LINES + 1).stream()
                .filter(line -> line.attempt() == attempt)
                .toList();
        model.addAttribute("logged", attempt)
                .addAttribute("lines", lines.stream().limit(MAX_LINES).toList())
                .addAttribute(
                        "later",
                        lines.size() > MAX_LINES
                                ? (Long) lines.get(MAX_LINES - 1).sequence()
                                : null);
    }
}
