package dev.partita.cli;

import dev.partita.testkit.PartitaClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;

/** Follows a run to its end. A run outlives its manager, so a manager that is away for a while is waited for. */
record RunWatcher(PartitaClient client, Terminal terminal) {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The check runs before each poll, and throws to give up. */
    Run await(Run first, Runnable check) throws InterruptedException {
        try (var bar = new ProgressBar(terminal)) {
            Run run = first;
            long answered = System.nanoTime();
            bar.show(run);
            while (!run.hasEnded()) {
                Thread.sleep(POLL.toMillis());
                check.run();
                Optional<Run> latest = poll(run.id());
                if (latest.isPresent()) {
                    run = latest.get();
                    answered = System.nanoTime();
                    bar.show(run);
                } else if (System.nanoTime() - answered < PATIENCE.toNanos()) {
                    bar.remark("The manager does not answer; trying again.");
                } else {
                    throw new IllegalStateException("The manager has not answered for " + PATIENCE.toSeconds()
                            + " s. The run may go on: follow it with `partita status " + run.id() + " --wait`.");
                }
            }
            return run;
        }
    }

    private Optional<Run> poll(long id) {
        try {
            var response = client.get("/runs/" + id);
            return response.status() >= 500 ? Optional.empty() : Optional.of(new Run(response.expect(200)));
        } catch (UncheckedIOException away) {
            return Optional.empty();
        }
    }
}
