package dev.partita.manager.internal.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.internal.secret.Mask;
import dev.partita.manager.internal.control.PartitionControl;
import dev.partita.manager.internal.control.RejectControl;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.reject.RejectRecords;
import dev.partita.manager.internal.reject.RejectRecords.RejectedItem;
import dev.partita.manager.internal.view.RunViews;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Listing and exporting the items that a run has skipped, and running them again. */
@RestController
@RequestMapping(ApiAutoConfiguration.BASE + "/runs/{run}/rejects")
record RejectsApi(RunViews views, RejectRecords rejects, RejectControl control, Secrets secrets) {

    private static final int EXPORT_PAGE = 1_000;

    /** Where a spreadsheet would take a formula to begin. One that splits at semicolons or tabs does not heed the quotes. */
    private static final Pattern FORMULA =
            Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]*+[=+@\\uFF1D\\uFF0B\\uFF0D\\uFF20-])");

    @GetMapping
    Page<RejectedItem> list(
            @PathVariable long run,
            @RequestParam(required = false) @Nullable Long partition,
            @RequestParam(defaultValue = "100") int limit,
            @RequestParam(defaultValue = "0") long cursor) {
        Mask mask = secrets.ofRun(views.run(run).id());
        return Page.read(limit, size -> rejects.page(run, partition, cursor, size, mask), RejectedItem::id);
    }

    @GetMapping("/export")
    void export(
            @PathVariable long run,
            @RequestParam(required = false) @Nullable Long partition,
            HttpServletResponse response)
            throws IOException {
        Mask mask = secrets.ofRun(views.run(run).id());
        List<RejectedItem> page = rejects.page(run, partition, 0, EXPORT_PAGE, mask);
        response.setContentType("text/csv;charset=UTF-8");
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"run-%d-rejects.csv\"".formatted(run));
        response.setHeader("X-Content-Type-Options", "nosniff");
        Writer csv = new OutputStreamWriter(response.getOutputStream(), UTF_8);
        // Without the byte order mark, a spreadsheet may take the file for another encoding.
        csv.write("\uFEFFstep,partition,key,phase,status,cause,note,at\r\n");
        while (!page.isEmpty()) {
            for (RejectedItem item : page) {
                csv.write(Stream.of(
                                item.step(),
                                item.partition(),
                                item.key(),
                                item.phase(),
                                item.status(),
                                item.cause(),
                                item.note(),
                                item.at())
                        .map(RejectsApi::cell)
                        .collect(Collectors.joining(",", "", "\r\n")));
            }
            page = rejects.page(run, partition, page.get(page.size() - 1).id(), EXPORT_PAGE, mask);
        }
        csv.flush();
    }

    @PostMapping("/rerun")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @RequestBody(
            content = @Content(mediaType = "application/json", schema = @Schema(implementation = Correction.class)))
    PartitionControl.Affected rerun(
            @PathVariable long run, @RequestParam(required = false) @Nullable String step, InputStream body)
            throws IOException {
        Correction correction = Correction.read(body, false, true);
        return control.rerun(run, step, List.of(correction.acceptedStale()), correction.reason());
    }

    private static String cell(@Nullable Object value) {
        return '"'
                + FORMULA.matcher(Objects.toString(value, "")).replaceAll("$1'").replace("\"", "\"\"")
                + '"';
    }
}
