package dev.partita.cli;

import static java.util.stream.Collectors.joining;

import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A run as the manager reports it. */
record Run(JsonNode json) {
    private static final Set<String> ACTIVE = Set.of("STARTING", "STARTED", "STOPPING");

    Run {
        if (!json.path("id").isIntegralNumber() || !json.hasNonNull("status")) {
            throw new IllegalStateException("The answer is not a run. Check that the URL is a Partita manager's.");
        }
    }

    long id() {
        return json.path("id").asLong();
    }

    String status() {
        return text("status");
    }

    boolean hasEnded() {
        return !ACTIVE.contains(status());
    }

    /** Empty unless the run is held up. */
    String waitingFor() {
        return text("waitingFor");
    }

    long partitions(String state) {
        return json.path("partitions").path(state).asLong(0);
    }

    String describe() {
        String states = Stream.of("completed", "running", "waiting", "failed", "stopped")
                .filter(state -> partitions(state) > 0)
                .map(state -> partitions(state) + " " + state)
                .collect(joining(", "));
        String result = json.path("result")
                .propertyStream()
                .map(entry -> entry.getKey() + "=" + plain(entry.getValue()))
                .collect(joining(", "));
        return "Run " + id() + " of " + text("job") + ": " + status()
                + detail("Partitions", partitions("total") + (states.isEmpty() ? "" : " (" + states + ")"))
                + detail(
                        "Warning",
                        status().equals("COMPLETED") && partitions("failed") > 0
                                ? "Partitions have failed within the failure budget. See `partita rerun " + id()
                                        + " --all`."
                                : "")
                + detail(
                        "Child runs",
                        json.path("children")
                                .valueStream()
                                .map(child -> child.path("id").asLong() + " of "
                                        + child.path("job").asString() + ": "
                                        + child.path("status").asString())
                                .collect(joining("\n")))
                + detail(
                        "Stale steps",
                        json.path("staleSteps")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(joining(", ")))
                + detail("Stale after", text("staleAfter"))
                + detail("Reason", text("abandonedFor"))
                + detail("Replaces", text("replaces"))
                + detail("Replaced by", text("replacedBy"))
                + detail("Waiting for", waitingFor())
                + detail("Result", result)
                + detail("Error", text("error"));
    }

    private static String detail(String label, String value) {
        return value.isEmpty() ? "" : "\n  %-12s %s".formatted(label, value.replace("\n", "\n" + " ".repeat(15)));
    }

    private String text(String field) {
        return json.hasNonNull(field) ? plain(json.path(field)) : "";
    }

    private static String plain(JsonNode value) {
        return value.isString() ? value.asString() : value.toString();
    }
}
