package dev.partita.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.console.Accounts.MARKUP;
import static dev.partita.system.console.Console.button;
import static dev.partita.system.console.Console.confirm;
import static dev.partita.system.support.Chromium.photograph;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.TestRun;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Launching, following and mending one run. */
abstract class RunCases {

    private final Console console;

    RunCases(Console console) {
        this.console = console;
    }

    @Test
    void anOperatorFindsTheFailedAccountReadsWhyAndRerunsIt() {
        TestRun run = console.launch("closeAccounts", "accounts", 1_200);
        run.fails();
        Page page = console.logIn("/", "user", "secret");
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
        TestRun run = console.launch("closeAccounts", "accounts", 3, "note", MARKUP);
        run.fails();
        Page page = console.logIn("/runs/" + run.id(), "user", "secret");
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
        Gates.Gate gate = console.cluster().gates().arm(tag, "read-2-0", Gates.Action.HOLD);
        Page page = console.logIn("/jobs", "user", "secret");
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
        await().until(() -> console.api().run(id).path("maxConcurrency").asInt(0) == 3);
        button(page, "Resume").click();
        confirm(page, "Stop");
        assertThat(page.locator(".heading .badge")).hasText("stopping");
        gate.open();
        confirm(page, "Restart");
        assertThat(page.locator(".heading .badge")).hasText("completed");
    }
}
