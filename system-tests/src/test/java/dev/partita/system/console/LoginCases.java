package dev.partita.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.partita.system.console.Console.button;
import static dev.partita.system.console.Console.submitLogin;
import static dev.partita.system.support.Chromium.photograph;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.PartitaClient;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Who may see and change what. */
abstract class LoginCases {

    private final Console console;

    LoginCases(Console console) {
        this.console = console;
    }

    @Test
    void aViewerSeesEverythingAndChangesNothing() {
        TestRun run = console.launch("closeAccounts", "accounts", 2);
        run.fails();
        Page page = console.logIn("/runs/" + run.id(), "auditor", "looking");
        assertThat(page.locator("#failures")).containsText("No rate for");
        assertThat(page.locator("[data-call]")).hasCount(0);

        String token = page.getAttribute("meta[name=csrf]", "content");
        assertThat(restartFrom(page, run, Map.of("X-CSRF-TOKEN", token)))
                .startsWith("403")
                .contains("Only an operator");
        PartitaClient script = new PartitaClient(URI.create(console.root()), "auditor", "looking");
        assertThat(run.through(script).post("/restart").status()).isEqualTo(403);
        assertThat(run.through(script).status()).isEqualTo("FAILED");
    }

    @Test
    void aChangeFromABrowserNeedsTheCsrfToken() {
        TestRun run = console.launch("closeAccounts", "accounts", 2);
        run.fails();
        Page page = console.logIn("/", "user", "secret");

        assertThat(restartFrom(page, run, Map.of())).startsWith("403").contains("CSRF");
        APIResponse cookieOnly = page.request().post(console.root() + "/partita/api/v1/runs/" + run.id() + "/restart");
        assertThat(cookieOnly.status()).isEqualTo(403);
        assertThat(run.status()).isEqualTo("FAILED");
        String token = page.getAttribute("meta[name=csrf]", "content");
        assertThat(restartFrom(page, run, Map.of("X-CSRF-TOKEN", token))).startsWith("202");
    }

    @Test
    void aWrongPasswordIsRefusedAndLoggingOutEndsTheSession() {
        Page page = console.logIn("/runs/999999", "user", "wrong");
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("do not match");
        assertThat(page.getByLabel("Name")).hasValue("user");
        photograph(page, "login");
        submitLogin(page, "user", "secret");
        assertThat(page.locator("main")).containsText("There is no run 999999");
        photograph(page, "error");

        button(page, "Log out").click();
        assertThat(page).hasURL(Pattern.compile("/ops/partita/login$"));
        page.navigate(console.root() + "/partita/cluster");
        assertThat(page).hasURL(Pattern.compile("/ops/partita/login$"));
    }

    @Test
    void aSecondTabLogsInAndOutWithItsOldForm() {
        Page first = console.chromium().newPage();
        Page second = first.context().newPage();
        List.of(first, second).forEach(page -> page.navigate(console.root() + "/partita/login"));
        submitLogin(first, "user", "secret");

        submitLogin(second, "user", "secret");
        second.navigate(console.root() + "/partita/nope");
        assertThat(second.locator("main")).containsText("no page at this address");
        button(first, "Log out").click();

        assertThat(first).hasURL(Pattern.compile("/ops/partita/login$"));
        second.reload();
        assertThat(second).hasURL(Pattern.compile("/ops/partita/login$"));
    }

    @Test
    void theConsoleWorksBehindAProxyWithAPathPrefix() throws IOException {
        try (InProcessCluster behind = new InProcessCluster()) {
            behind.startManager(
                    "partita.worker.enabled=true",
                    "server.request.header.forwarded.strategy=framework",
                    "server.request.header.forwarded.naming=x-forwarded",
                    "server.request.header.forwarded.use-prefix=true");
            try (PrefixProxy proxy = new PrefixProxy("/batch", behind.uri())) {
                Page page = console.chromium().newPage();
                page.navigate(proxy.root() + "/partita/jobs/drill");
                submitLogin(page, "user", "secret");

                page.fill("[name='parameters.tag']", "proxied");
                page.fill("[name='parameters.partitions']", "2");
                button(page, "Launch now").click();

                assertThat(page.locator(".heading .badge")).hasText("completed");
                button(page, "Log out").click();
                assertThat(page).hasURL(proxy.root() + "/partita/login");
                // Or it would still be loading its files when the proxy closes.
                page.waitForLoadState();
                page.close();
            }
        }
    }

    private String restartFrom(Page page, TestRun run, Map<String, String> headers) {
        return (String) page.evaluate(
                "call => fetch(call.url, {method: 'POST', headers: call.headers}).then(async r => r.status + await r.text())",
                Map.of("url", console.root() + "/partita/api/v1/runs/" + run.id() + "/restart", "headers", headers));
    }
}
