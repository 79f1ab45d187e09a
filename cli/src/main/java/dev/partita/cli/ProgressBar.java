package dev.partita.cli;

/** Shows how far a run is: one line drawn over and over on a terminal, a line per tenth elsewhere. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final Terminal terminal;
    private String shown = "";
    private String remark = "";

    ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    void show(Run run) {
        remark(run.waitingFor().isEmpty() ? "" : "Waiting for: " + run.waitingFor());
        long total = run.partitions("total");
        if (total == 0) {
            // Nothing is planned yet, so there is no progress to draw.
            return;
        }
        long done = Math.min(total, run.partitions("completed") + run.partitions("failed"));
        int filled = (int) (WIDTH * done / total);
        String line = "[%s%s] %d/%d partitions  %s"
                .formatted("#".repeat(filled), "-".repeat(WIDTH - filled), done, total, run.status());
        String stage = run.status() + 10 * done / total;
        if (terminal.redraws()) {
            terminal.redraw(line);
        } else if (!stage.equals(shown)) {
            terminal.note(line);
        }
        shown = stage;
    }

    /** Prints the text once, on a line of its own, since a line that wraps cannot be drawn again. */
    void remark(String text) {
        if (!text.isEmpty() && !text.equals(remark)) {
            if (terminal.redraws()) {
                terminal.redraw("");
            }
            terminal.note(text);
        }
        remark = text;
    }

    @Override
    public void close() {
        if (terminal.redraws() && !shown.isEmpty()) {
            terminal.note("");
        }
    }
}
