package dev.partita.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.console.Console.button;
import static dev.partita.system.console.Console.confirm;
import static dev.partita.system.support.Chromium.photograph;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.TestRun;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Workers and schedules. */
abstract class ClusterCases {

    private final Console console;

    ClusterCases(Console console) {
        this.console = console;
    }

    @Test
    void aScheduleIsAddedDisabledAndDeletedOnTheRecord() {
        Page page = console.logIn("/jobs/accountInterest", "user", "secret");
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

        page.navigate(console.root() + "/partita/audit");
        assertThat(page.locator("tbody tr").first())
                .containsText(Pattern.compile("user\\s+Delete schedule \\d+: accountInterest"));
        photograph(page, "audit");
    }

    @Test
    void aWorkerIsDrainedAndResumed() {
        Page page = console.logIn("/cluster", "user", "secret");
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
    void aDrainingWorkersPartitionsCountAndItsButtonsFitAPhone() {
        String tag = TestRun.newTag();
        Gates.Gate gate = console.cluster().gates().arm(tag, "read-0-0", Gates.Action.HOLD);
        TestRun run = TestRun.launch(console.api(), console.cluster().jdbc(), "chunkRehearsal", tag, "partitions", 1);
        String worker = gate.awaitArrival();
        console.api().send("POST", "/workers/" + worker + "/drain", null).expect(202);
        try {
            Page page = console.logIn("/cluster", "user", "secret");
            page.setViewportSize(375, 1_500);

            assertThat(page.locator("#totals"))
                    .containsText(Pattern.compile("Workers up\\s*1\\s*Slots in use\\s*1 of 5"));
            assertThat(button(page, "Resume")).isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(1));
            photograph(page, "cluster-phone");
        } finally {
            console.api().send("POST", "/workers/" + worker + "/resume", null).expect(202);
            gate.open();
        }
        run.completes();
        await().until(() -> console.api().workers().stream()
                .allMatch(one -> one.path("status").asString().equals("UP")));
    }

    @Test
    void aWorkersSlotsAreSet() {
        Page page = console.logIn("/cluster", "user", "secret");
        Locator worker = page.locator("#workers tr", new Page.LocatorOptions().setHasText("worker-1"));

        for (String slots : List.of("2", "4")) {
            page.getByLabel("Slots of worker-1").fill(slots);
            worker.getByText("Set slots").click();
            assertThat(worker.locator(".meter")).hasText("0 / " + slots);
        }

        page.getByLabel("Slots of worker-1").fill("500");
        worker.getByText("Set slots").click();
        assertThat(worker).containsText("500 were asked for");
        console.api()
                .send("PUT", "/workers/worker-1/concurrency", Map.of("concurrency", 4))
                .expect(202);
        assertThat(page.getByLabel("Slots of worker-1")).hasValue("4");
    }
}
