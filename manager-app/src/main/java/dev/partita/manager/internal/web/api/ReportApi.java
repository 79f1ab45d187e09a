package dev.partita.manager.internal.web.api;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.springbatch.file.PublishedFileTable;
import dev.partita.manager.internal.report.Report;
import dev.partita.manager.internal.report.Reports;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes for an auditor: a run's report, and the files that it has published. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE)
record ReportApi(Reports reports) {

    @GetMapping("/runs/{id}/report")
    Report report(@PathVariable long id) {
        return reports.of(id);
    }

    @GetMapping("/runs/{id}/files")
    Page<PublishedFileTable.PublishedFile> files(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Long cursor,
            @RequestParam(defaultValue = "100") int limit) {
        return Page.read(
                limit,
                size -> reports.filesOf(id, requireNonNullElse(cursor, 0L), size),
                PublishedFileTable.PublishedFile::id);
    }
}
