package dev.partita.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.console.Console.button;
import static dev.partita.system.console.Console.confirm;
import static dev.partita.system.support.Chromium.photograph;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.List;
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
        assertThat(page.locator("tbody tr").first()).containsText(Pattern.compile("user\\s+DELETE /schedules/"));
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
    void aWorkersSlotsAreSet() {
        Page page = console.logIn("/cluster", "user", "secret");
        Locator worker = page.locator("#workers tr", new Page.LocatorOptions().setHasText("worker-1"));

        for (String slots : List.of("2", "4")) {
            page.getByLabel("Slots of worker-1").fill(slots);
            worker.getByText("Set slots").click();
            assertThat(worker.locator(".meter")).hasText("0 / " + slots);
        }
    }
}
