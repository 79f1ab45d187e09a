package dev.partita.cli;

import static dev.partita.cli.SampleLender.DAYS;
import static dev.partita.cli.SampleLender.NEW_ACCOUNT;
import static dev.partita.cli.SampleLender.OPENING_DAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.testkit.LocalCluster;
import dev.partita.testkit.Node;
import dev.partita.testkit.PartitaClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Catches up five days of the example's close, through a late file, two kills and a reject, and audits the outcome. */
final class CloseDemo {
    private static final LocalDate LATE_DAY = DAYS.get(1);
    private static final LocalDate MONTH_END = DAYS.get(DAYS.size() - 1);
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** An accrual refers to its account, so this holds up the first partition in its third chunk. */
    private static final String LOCK_AN_ACCOUNT = "SELECT id FROM account WHERE id = 250 FOR UPDATE";

    private static final String WAITING_FOR_THE_LOCK =
            "SELECT pid FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";

    private final LocalCluster cluster;
    private final Fleet fleet;
    private final Terminal terminal;
    private final PartitaClient client;
    private final SampleLender lender;

    /** The ids of the runs, by job and day. */
    private final Map<String, Long> runs = new LinkedHashMap<>();

    private interface Condition {
        boolean holds() throws SQLException;
    }

    CloseDemo(LocalCluster cluster, Fleet fleet, Terminal terminal) {
        this.cluster = cluster;
        this.fleet = fleet;
        this.terminal = terminal;
        this.client = cluster.client(fleet.manager());
        this.lender = new SampleLender(inbox(cluster));
    }

    /** Gives a node the example's jobs and their folders. */
    static void configure(LocalCluster cluster, Node.Builder node) {
        Path jobs = Context.inCheckout("examples/target/partita-example-jobs.jar");
        // As a URL, because a comma in a plain path would end it.
        node.jvmOption("-Dloader.path=file:" + URLEncoder.encode(jobs.toString(), UTF_8))
                .property("bank.inbox", inbox(cluster).toString())
                .property("bank.outbox", outbox(cluster).toString());
    }

    int run() throws IOException, InterruptedException, SQLException {
        try (Connection database =
                cluster.database().dataSource(LocalCluster.DATABASE).getConnection()) {
            openAccounts(database);
            launchWithOneFileMissing();
            Node killedWorker = deliverTheFileAndKill(database);
            mendTheReject(database);
            for (long id : runs.values()) {
                awaitEnd(id, "COMPLETED");
            }
            showRuns("All days have run:");
            boolean killsLanded = reportShowsTheLossOf(killedWorker);
            var audit = new CloseAudit(lender, outbox(cluster), terminal);
            boolean extractsAreRight = audit.extractsAreRight();
            boolean billsAreRight = audit.billsAreRight(query(database, "SELECT account || ',' || amount FROM bill"));
            return killsLanded && extractsAreRight && billsAreRight ? ExitStatus.OK : ExitStatus.RUN_FAILED;
        }
    }

    private static void openAccounts(Connection database) throws IOException, SQLException {
        try (Statement schema = database.createStatement()) {
            schema.execute(
                    Files.readString(Context.inCheckout("examples/own-application/src/main/resources/schema.sql")));
        }
        try (PreparedStatement insert = database.prepareStatement("INSERT INTO account (id, rate) VALUES (?, ?)")) {
            for (int account = 1; account <= NEW_ACCOUNT; account++) {
                insert.setLong(1, account);
                insert.setBigDecimal(2, account == NEW_ACCOUNT ? null : rateOf(account));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private void launchWithOneFileMissing() throws IOException, InterruptedException, SQLException {
        for (LocalDate day : DAYS) {
            lender.deliverAdvances(day);
            if (!day.equals(LATE_DAY)) {
                lender.deliverRepayments(day);
            }
        }
        terminal.note(
                "Catching up %d days of %d accounts, and launching the month-end".formatted(DAYS.size(), NEW_ACCOUNT));
        // A month-end needs every business day of its month, also those from before the lender's first.
        client.send(
                        "POST",
                        "/jobs/close/days/pass-over",
                        Map.of(
                                "from", MONTH_END.withDayOfMonth(1).toString(),
                                "to", DAYS.get(0).minusDays(1).toString(),
                                "reason", "The lender had not opened"))
                .expect(200);
        backfill("close");
        backfill("monthEnd");
        long late = close(LATE_DAY);
        await("the wait for the late file", () -> going(late).waitingFor().contains("repayments-" + LATE_DAY));
        showRuns("A file is late, so its day waits, and the later ones wait for that:");
    }

    private void backfill(String job) {
        client.send(
                        "POST",
                        "/jobs/" + job + "/backfills",
                        Map.of("from", DAYS.get(0).toString(), "to", MONTH_END.toString()))
                .expect(202)
                .path("items")
                .forEach(day -> runs.put(
                        job + " " + day.path("date").asString(),
                        day.path("runId").asLong()));
    }

    /** Returns the worker that was killed. The lock makes sure that both kills come in the middle of a chunk. */
    private Node deliverTheFileAndKill(Connection database) throws IOException, InterruptedException, SQLException {
        long late = close(LATE_DAY);
        database.setAutoCommit(false);
        query(database, LOCK_AN_ACCOUNT);
        lender.deliverRepayments(LATE_DAY);
        terminal.print("\nThe file arrives.");
        await("the accrual of " + LATE_DAY, () -> {
            boolean isHeldUp = !query(database, WAITING_FOR_THE_LOCK).isEmpty();
            Run run = going(late);
            return isHeldUp && run.partitions("waiting") == 0 && run.partitions("running") == 1;
        });
        JsonNode partition = client.partitions(late, "status=RUNNING").get(0);
        Node worker = fleet.workers().stream()
                .filter(node -> node.name().equals(partition.path("worker").asString()))
                .findFirst()
                .orElseThrow();
        worker.kill();
        fleet.manager().kill();
        terminal.print(
                "Killed %s and the manager with SIGKILL, in the middle of the interest for %s. Starting a new manager."
                        .formatted(worker.name(), LATE_DAY));
        database.rollback();
        database.setAutoCommit(true);
        fleet.manager().restart().awaitReady();
        awaitEnd(late, "COMPLETED");
        return worker;
    }

    private void mendTheReject(Connection database) throws InterruptedException, SQLException {
        long id = close(OPENING_DAY);
        awaitEnd(id, "FAILED");
        showRuns("An account is rejected, so its day does not reconcile, and publishes nothing:");
        showRejects(id);
        try (PreparedStatement update = database.prepareStatement("UPDATE account SET rate = ? WHERE id = ?")) {
            update.setBigDecimal(1, rateOf(NEW_ACCOUNT));
            update.setLong(2, NEW_ACCOUNT);
            update.executeUpdate();
        }
        terminal.print("\nAn operator enters the rate, and reruns the rejects.");
        client.send("POST", "/runs/" + id + "/rejects/rerun", Map.of("reason", "The rate was entered"))
                .expect(202);
        awaitEnd(id, "COMPLETED");
        showRejects(id);
    }

    private boolean reportShowsTheLossOf(Node worker) {
        JsonNode interruptions =
                client.get("/runs/" + close(LATE_DAY) + "/report").expect(200).path("interruptions");
        terminal.print("\nThe interruptions in the report of " + LATE_DAY + ":\n");
        show(interruptions, "outcome", "node", "step", "partition");
        boolean shown = interruptions
                        .valueStream()
                        .anyMatch(loss -> text(loss, "outcome").equals("LOST")
                                && text(loss, "node").equals(worker.name()))
                && interruptions
                        .valueStream()
                        .anyMatch(loss -> text(loss, "outcome").equals("INTERRUPTED"));
        if (!shown) {
            terminal.print("\nThe report should show the loss of both " + worker.name() + " and the manager.");
        }
        return shown;
    }

    private void showRuns(String heading) {
        var rows = new ArrayList<>(List.of(List.of("DAY", "STATUS", "")));
        runs.forEach((day, id) -> {
            Run run = new Run(client.run(id));
            String note = run.waitingFor().isEmpty() ? text(run.json(), "error") : "Waits for " + run.waitingFor();
            rows.add(List.of(day, run.status(), note));
        });
        terminal.print("\n" + heading + "\n");
        terminal.table(rows);
    }

    private void showRejects(long id) {
        terminal.print("");
        show(client.get("/runs/" + id + "/rejects").expect(200).path("items"), "status", "key", "cause");
    }

    private void show(JsonNode items, String... fields) {
        var rows = new ArrayList<List<String>>();
        rows.add(Stream.of(fields).map(field -> field.toUpperCase(Locale.ROOT)).toList());
        items.forEach(item ->
                rows.add(Stream.of(fields).map(field -> text(item, field)).toList()));
        terminal.table(rows);
    }

    private void awaitEnd(long id, String status) throws InterruptedException, SQLException {
        await("the end of run " + id, () -> new Run(client.run(id)).hasEnded());
        Run run = new Run(client.run(id));
        if (!run.status().equals(status)) {
            throw new IllegalStateException("The run should be " + status + ".\n" + run.describe());
        }
    }

    /** Reads a run that must still be going. Throws if any run has failed, because this one may wait for that. */
    private Run going(long id) {
        for (long any : runs.values()) {
            Run run = new Run(client.run(any));
            if (run.hasEnded() && (any == id || ExitStatus.of(run) != ExitStatus.OK)) {
                throw new IllegalStateException("The run should not have ended.\n" + run.describe());
            }
        }
        return new Run(client.run(id));
    }

    private void await(String what, Condition condition) throws InterruptedException, SQLException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            Thread.sleep(250);
            fleet.requireAble();
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                showRuns("The runs:");
                throw new IllegalStateException("Waited " + PATIENCE.toMinutes() + " minutes in vain for " + what);
            }
        }
    }

    private long close(LocalDate day) {
        return Objects.requireNonNull(runs.get("close " + day));
    }

    private static List<String> query(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            var values = new ArrayList<String>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private static String text(JsonNode item, String field) {
        return item.hasNonNull(field) ? item.path(field).asString() : "";
    }

    private static BigDecimal rateOf(int account) {
        return BigDecimal.valueOf(SampleLender.rateOf(account), 4);
    }

    private static Path inbox(LocalCluster cluster) {
        return cluster.dir().resolve("inbox");
    }

    private static Path outbox(LocalCluster cluster) {
        return cluster.dir().resolve("outbox");
    }
}
