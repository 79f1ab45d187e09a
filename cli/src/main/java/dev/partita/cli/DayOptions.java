package dev.partita.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The options of the commands about a range of a job's days. */
final class DayOptions {

    @Parameters(index = "0", paramLabel = "JOB", description = "The job's name.")
    String job = "";

    @Option(names = "--from", paramLabel = "DATE", description = "The first day, such as 2027-01-04.")
    @Nullable
    LocalDate from;

    @Option(names = "--to", paramLabel = "DATE", description = "The last day. Default: the same as --from.")
    @Nullable
    LocalDate to;

    String path(String call) {
        return "/jobs/" + URLEncoder.encode(job, UTF_8).replace("+", "%20") + call;
    }

    String listPath(Map<String, Object> range) {
        return path("/days?from=%s&to=%s".formatted(range.get("from"), range.get("to")));
    }

    /** Returns the range as the fields of a request. */
    Map<String, Object> range(CommandSpec command) {
        if (from == null) {
            throw new ParameterException(command.commandLine(), "Missing required option: '--from=DATE'");
        }
        return new HashMap<>(Map.of(
                "from", from.toString(), "to", requireNonNullElse(to, from).toString()));
    }

    /** Prints the answer of a call that lists days. */
    static void show(JsonNode days, Terminal terminal) {
        var rows = new ArrayList<>(List.of(List.of("DATE", "STATUS", "RUN", "NOTES")));
        for (JsonNode day : days.path("items")) {
            List<String> notes = new ArrayList<>(Stream.of("waiting", "late", "purged")
                    .filter(mark -> day.path(mark).asBoolean(false))
                    .toList());
            if (day.hasNonNull("staleAfter")) {
                notes.add("stale after " + day.path("staleAfter").asString());
            }
            if (day.hasNonNull("passedOverFor")) {
                notes.add("passed over: " + day.path("passedOverFor").asString());
            }
            rows.add(List.of(
                    day.path("date").asString(), day.path("status").asString(), runOf(day), String.join("; ", notes)));
        }
        terminal.table(rows);
    }

    static String runOf(JsonNode day) {
        return day.hasNonNull("runId") ? day.path("runId").asString() : "";
    }
}
