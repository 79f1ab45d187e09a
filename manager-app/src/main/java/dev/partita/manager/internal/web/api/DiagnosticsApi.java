package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.history.LogTable;
import dev.partita.manager.internal.observe.ThreadDumps;
import dev.partita.manager.internal.view.RunDetails;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes for a partition's log lines and its worker's thread dump. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/runs/{run}/partitions/{id}")
record DiagnosticsApi(RunDetails runs, ThreadDumps dumps) {

    record ThreadDump(String text) {}

    @GetMapping("/logs")
    Page<LogTable.Line> logs(
            @PathVariable long run,
            @PathVariable long id,
            @RequestParam(defaultValue = "0") long cursor,
            @RequestParam(defaultValue = "200") int limit) {
        int size = Page.limit(limit);
        RunDetails.OfRun details = runs.of(run);
        return Page.of(
                details.log(details.partition(id), cursor, size + 1), size, line -> Long.toString(line.sequence()));
    }

    @PostMapping("/thread-dump")
    ThreadDump threadDump(@PathVariable long run, @PathVariable long id) {
        RunDetails.OfRun details = runs.of(run);
        Auditor.describe("Take a thread dump for partition '%s' of run %d"
                .formatted(details.partition(id).name(), run));
        return new ThreadDump(details.masked(dumps.of(id)));
    }
}
