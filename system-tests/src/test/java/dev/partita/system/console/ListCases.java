package dev.partita.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.console.Console.confirm;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.partita.system.support.TestRun;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The lists of runs and partitions: their pages, and actions on all that match. */
abstract class ListCases {

    private final Console console;

    ListCases(Console console) {
        this.console = console;
    }

    @Test
    void allThatMatchAreStoppedAndRerunOnThisPageOrNot() {
        TestRun run = console.launch("chunkRehearsal", "partitions", 25, "pool", "late");
        run.awaitCount("waiting", 25);
        Page page = console.logIn("/runs/" + run.id() + "?status=WAITING", "user", "secret");
        assertThat(page.locator("#partitions [data-row]")).hasCount(20);
        confirm(page, "Stop all that match");
        run.awaitCount("stopped", 25);
        run.awaitEnd();

        page.getByLabel("Status").selectOption("STOPPED");
        confirm(page, "Rerun all that match");
        run.awaitCount("waiting", 25);
        assertThat(run.count("stopped")).isZero();

        run.post("/stop").expect(202);
        run.awaitEnd("STOPPED");
    }

    @Test
    void thePartitionListIsPagedAndKeepsItsSearch() {
        TestRun run = console.launch("closeAccounts", "accounts", 30);
        run.fails();
        Page page = console.logIn("/runs/" + run.id() + "?status=COMPLETED", "user", "secret");
        Locator names = page.locator("#partitions [data-row]");
        assertThat(names).hasCount(20);

        page.getByText("Next page").click();
        assertThat(names).hasText(IntStream.range(21, 30).mapToObj(n -> "p" + n).toArray(String[]::new));
        assertThat(page.getByText("Next page")).hasCount(0);
        page.getByText("First page").click();
        assertThat(names).hasCount(20);
        assertThat(names.first()).hasText("p0");
    }

    @Test
    void theRunListIsPagedAndKeepsItsFilters() {
        int ofOtherTests = console.api()
                .get("/runs?job=drill&status=COMPLETED")
                .expect(200)
                .path("items")
                .size();
        List<TestRun> runs = IntStream.range(0, 26)
                .mapToObj(n -> console.launch("drill", "partitions", 1))
                .toList();
        runs.forEach(TestRun::completes);
        TestRun failed = console.launch("drill", "partitions", 1, "failPartition", 0);
        failed.fails();
        Page page = console.logIn("/?job=drill&status=COMPLETED", "user", "secret");
        Locator rows = page.locator("main tbody tr");
        assertThat(rows).hasCount(25);
        assertThat(rows.first()).hasId("run-" + runs.get(25).id());

        page.getByText("Older").click();
        assertThat(rows).hasCount(ofOtherTests + 1);
        assertThat(rows.first()).hasId("run-" + runs.get(0).id());
        page.getByText("Newest").click();
        assertThat(rows).hasCount(25);
        page.navigate(console.root() + "/partita/?job=drill&status=FAILED");
        assertThat(rows).hasId("run-" + failed.id());
    }
}
