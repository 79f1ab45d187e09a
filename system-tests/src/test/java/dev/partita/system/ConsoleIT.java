package dev.partita.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.support.Chromium.photograph;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.partita.Partition;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.Chromium;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.PartitaClient;
import java.net.URI;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The console in a real browser, on a manager that has a context path. */
class ConsoleIT {

    private static final String MARKUP = "<img src=x onerror=alert(1)> \"__${7*7}__\" & [[${7*7}]]";
    private static final int BROKEN = 617;

    @Import(JobParts.class)
    static class Accounts {

        @Bean
        Job closeAccounts(JobParts parts) {
            Step step = parts.partita()
                    .step("close")
                    .streamingPartitioner(
                            "closeAccount",
                            size -> IntStream.range(0, accounts()).mapToObj(Accounts::account))
                    .build();
            return parts.job("closeAccounts", step);
        }

        @Bean
        Step closeAccount(JobParts parts) {
            return parts.tasklet("closeAccount", () -> {
                if (JobParts.number() == BROKEN % accounts()) {
                    LoggerFactory.getLogger("bank.Closing").warn("No rate for {}", MARKUP);
                    if (JobParts.firstTime("close")) {
                        throw new IllegalStateException(
                                "Could not close", new ArithmeticException("No rate for " + MARKUP));
                    }
                }
                parts.write(JobParts.number(), 0);
            });
        }

        private static int accounts() {
            return JobParts.step()
                    .getJobExecution()
                    .getJobParameters()
                    .getLong("accounts")
                    .intValue();
        }

        private static Partition account(int number) {
            return new Partition(
                    "p" + number,
                    new ExecutionContext(Map.of("number", number)),
                    Map.of(
                            "account",
                            "AC-" + number,
                            "owner",
                            number == BROKEN % accounts() ? MARKUP : "Owner " + number));
        }
    }

    private static Chromium chromium;
    private static InProcessCluster cluster;
    private static String root;
    private static PartitaClient api;

    @BeforeAll
    static void start() {
        chromium = Chromium.start("ConsoleIT");
        cluster = new InProcessCluster(Accounts.class)
                .with("server.servlet.context-path", "/ops")
                .with("partita.security.viewer.name", "vera")
                .with("partita.security.viewer.password", "looking")
                .with("partita.console.trace-url", "http://127.0.0.1/traces/{traceId}")
                .with("management.tracing.sampling.probability", "1")
                .startAll();
        root = cluster.uri() + "/ops";
        api = new PartitaClient(URI.create(root), "user", "secret");
    }

    @AfterEach
    void noScriptFailedAndThePolicyHeld() {
        assertThat(chromium.closePages()).isEmpty();
    }

    @AfterAll
    static void stop() {
        if (chromium != null) {
            chromium.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void anOperatorFindsTheFailedAccountReadsWhyAndRerunsIt() {
        TestRun run = launch("closeAccounts", "accounts", 1_200);
        run.fails();
        Page page = logIn("/", "user", "secret");
        photograph(page, "runs");
        page.locator("#run-" + run.id() + " [data-row]").click();

        assertThat(page.locator(".map a")).hasCount(400);
        assertThat(page.locator(".map a.failed")).hasAttribute("title", "616–618: failed");
        assertThat(page.locator("#charts")).containsText("Sample: 1 partition in 3");
        assertThat(page.locator(".timeline rect.failed")).hasCount(1);
        photograph(page, "run-failed");
        page.waitForLoadState();
        page.keyboard().press("/");
        page.keyboard().type("AC-617\n");
        assertThat(page.locator("#partitions tbody tr")).hasCount(1);
        page.waitForLoadState();
        page.keyboard().press("j");
        page.keyboard().press("Enter");

        assertThat(page.locator("#error .cause")).containsText("ArithmeticException: No rate for");
        assertThat(page.locator("#log span.message")).hasText("No rate for " + MARKUP);
        assertThat(page.locator("#trace a")).hasAttribute("href", Pattern.compile("/traces/[0-9a-f]{32}$"));
        photograph(page, "partition");
        button(page, "Rerun").click();
        assertThat(page.locator(".heading .badge")).hasText("completed");
        assertThat(page.locator("#attempts .badge")).hasText(new String[] {"failed", "completed"});
        run.completes();
        assertThat(run.rows()).isEqualTo(1_200);
    }

    @Test
    void markupInLabelsErrorsAndParametersStaysText() {
        TestRun run = launch("closeAccounts", "accounts", 3, "note", MARKUP);
        run.fails();
        Page page = logIn("/runs/" + run.id(), "user", "secret");
        assertThat(page.locator("#about")).containsText(MARKUP);

        page.getByRole(AriaRole.SEARCHBOX).fill(MARKUP.substring(0, 40));
        button(page, "Find").click();
        assertThat(page.locator("#partitions tbody tr")).hasCount(1);
        assertThat(page.locator("#partitions tbody .chips")).containsText(MARKUP);
        assertThat(page.locator("main img")).hasCount(0);

        page.locator("#partitions [data-row]").click();
        assertThat(page.locator("#error .cause")).containsText(MARKUP);
        assertThat(page.locator("main img")).hasCount(0);
        assertThat(page.reload().headerValue("Content-Security-Policy"))
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
    }

    @Test
    void aRunIsLaunchedFromItsFormAndSteeredWhileThePageKeepsUp() {
        String tag = TestRun.newTag();
        Gates.Gate gate = cluster.gates().arm(tag, "read-2-0", Gates.Action.HOLD);
        Page page = logIn("/jobs", "user", "secret");
        photograph(page, "jobs");
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName("chunkRehearsal"))
                .click();
        page.waitForLoadState();
        page.fill("[name='parameters.tag']", tag);
        page.fill("[name='parameters.partitions']", "many");
        button(page, "Launch now").click();
        assertThat(page.locator("#launch .refusal")).containsText("Parameter 'partitions' is 'many'");
        photograph(page, "job");
        page.fill("[name='parameters.partitions']", "40");
        button(page, "Launch now").click();

        assertThat(page.locator("#progress .lead")).containsText("39 of 40");
        assertThat(page.locator(".notable .straggler").first()).containsText("p2 ");
        photograph(page, "run-going");
        long id = Long.parseLong(page.url().replaceAll(".*/", ""));
        page.click(".map a.running");
        page.waitForLoadState();
        button(page, "Thread dump").click();
        assertThat(page.locator("#threads")).containsText("Gates.pass");
        photograph(page, "thread-dump");
        page.goBack();
        page.fill("#cap input", "3");
        button(page, "Pause").click();
        assertThat(page.locator("#waiting")).hasText("Waiting for an operator to resume it.");
        assertThat(page.locator("#cap input")).hasValue("3");
        button(page, "Set cap").click();
        await().until(() -> api.run(id).path("maxConcurrency").asInt(0) == 3);
        button(page, "Resume").click();
        confirm(page, "Stop");
        assertThat(page.locator(".heading .badge")).hasText("stopping");
        gate.open();
        confirm(page, "Restart");
        assertThat(page.locator(".heading .badge")).hasText("completed");
    }

    @Test
    void aScheduleIsAddedDisabledAndDeletedOnTheRecord() {
        Page page = logIn("/jobs/accountInterest", "user", "secret");
        page.fill("[name='parameters.date']", "{date-1}");
        page.fill("[name='parameters.rate']", "0.03");
        page.fill("[name=cron]", "0 30 2 29 2 *");
        button(page, "Add schedule").click();
        assertThat(page.locator("tbody .chips")).containsText("date {date-1}");
        photograph(page, "schedules");
        page.waitForLoadState();
        button(page, "Disable").click();
        assertThat(page.locator("tbody .badge")).hasText("disabled");
        confirm(page, "Delete");
        assertThat(page.locator("main")).containsText("Nothing is scheduled");

        page.navigate(root + "/partita/audit");
        assertThat(page.locator("tbody tr").first()).containsText(Pattern.compile("user\\s+DELETE /schedules/"));
        photograph(page, "audit");
    }

    @Test
    void aWorkerIsDrainedAndResumed() {
        Page page = logIn("/cluster", "user", "secret");
        Locator worker = page.locator("#workers tr", new Page.LocatorOptions().setHasText("worker-2"));
        assertThat(page.locator("#others")).containsText(".parked");
        worker.getByText("Drain", new Locator.GetByTextOptions().setExact(true)).click();
        page.click("#confirm .primary");
        assertThat(worker.locator(".badge")).hasText("draining");
        assertThat(page.locator("#totals")).containsText(Pattern.compile("Workers up\\s*1\\s*Slots in use\\s*0 of 4"));
        photograph(page, "cluster");
        worker.getByText("Resume").click();
        assertThat(worker.locator(".badge")).hasText("up");
    }

    @Test
    void aViewerSeesEverythingAndChangesNothing() {
        TestRun run = launch("closeAccounts", "accounts", 2);
        run.fails();
        Page page = logIn("/runs/" + run.id(), "vera", "looking");
        assertThat(page.locator("#failures")).containsText("No rate for");
        assertThat(page.locator("[data-call]")).hasCount(0);

        String token = page.getAttribute("meta[name=csrf]", "content");
        assertThat(restartFrom(page, run, Map.of("X-CSRF-TOKEN", token)))
                .startsWith("403")
                .contains("Only an operator");
        PartitaClient script = new PartitaClient(URI.create(root), "vera", "looking");
        assertThat(run.through(script).post("/restart").status()).isEqualTo(403);
        assertThat(run.through(script).status()).isEqualTo("FAILED");
    }

    @Test
    void aChangeFromABrowserNeedsTheCsrfToken() {
        TestRun run = launch("closeAccounts", "accounts", 2);
        run.fails();
        Page page = logIn("/", "user", "secret");

        assertThat(restartFrom(page, run, Map.of())).startsWith("403").contains("CSRF");
        APIResponse cookieOnly = page.request().post(root + "/partita/api/v1/runs/" + run.id() + "/restart");
        assertThat(cookieOnly.status()).isEqualTo(403);
        assertThat(run.status()).isEqualTo("FAILED");
        String token = page.getAttribute("meta[name=csrf]", "content");
        assertThat(restartFrom(page, run, Map.of("X-CSRF-TOKEN", token))).startsWith("202");
    }

    @Test
    void aWrongPasswordIsRefusedAndLoggingOutEndsTheSession() {
        Page page = logIn("/runs/999999", "user", "wrong");
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("do not match");
        photograph(page, "login");
        submitLogin(page, "user", "secret");
        assertThat(page.locator("main")).containsText("There is no run 999999");
        photograph(page, "error");

        button(page, "Log out").click();
        assertThat(page).hasURL(Pattern.compile("/ops/partita/login$"));
        page.navigate(root + "/partita/cluster");
        assertThat(page).hasURL(Pattern.compile("/ops/partita/login$"));
    }

    private static TestRun launch(String job, Object... parameters) {
        return TestRun.launch(api, cluster.jdbc(), job, TestRun.newTag(), parameters);
    }

    private static Page logIn(String path, String name, String password) {
        Page page = chromium.newPage();
        page.navigate(root + "/partita" + path);
        submitLogin(page, name, password);
        return page;
    }

    private static void submitLogin(Page page, String name, String password) {
        page.getByLabel("Name").fill(name);
        page.getByLabel("Password").fill(password);
        button(page, "Log in").click();
        page.waitForLoadState();
    }

    private static Locator button(Page page, String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    private static void confirm(Page page, String action) {
        button(page, action).click();
        page.click("#confirm .primary");
    }

    private static String restartFrom(Page page, TestRun run, Map<String, String> headers) {
        return (String) page.evaluate(
                "call => fetch(call.url, {method: 'POST', headers: call.headers}).then(async r => r.status + await r.text())",
                Map.of("url", root + "/partita/api/v1/runs/" + run.id() + "/restart", "headers", headers));
    }
}
