package dev.partita.system.production;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.Partita;
import dev.partita.RunRules;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.PartitaClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.Assert;

/** Authorities and secret parameters, in an application that lets every login through. */
class AccessIT {
    private static final String KEY = "k-4711-do-not-show";
    private static InProcessCluster cluster;
    private static WebhookReceiver receiver;
    private static URI root;

    private final String tag = TestRun.newTag();

    record Transfer(String tag, String apiKey, int amount) {
        Transfer {
            Assert.isTrue(amount > 0, "Nothing to transfer with " + apiKey);
        }
    }

    static class Bank {
        @Bean
        SecurityFilterChain anyLogin(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.ignoringRequestMatchers("/partita/api/**"))
                    .build();
        }

        /** Each has the role that is its name. */
        @Bean
        UserDetailsService logins() {
            return name ->
                    User.withUsername(name).password("{noop}secret").roles(name).build();
        }

        @Bean
        RunRules transferRules() {
            return RunRules.of("transfer").secret("apiKey");
        }

        @Bean
        Job transfer(Partita partita) {
            return partita.mapReduce("transfer", Transfer.class)
                    .split(String.class, transfer -> Stream.of("with " + transfer.apiKey()))
                    .map(String.class, (subtask, task) -> {
                        LoggerFactory.getLogger(Bank.class).warn("Calling {}", subtask);
                        throw new IllegalStateException(
                                "The bank refused " + task.parameters().apiKey());
                    })
                    .reduce("", String::concat)
                    .build();
        }
    }

    @BeforeAll
    static void start() throws IOException {
        receiver = new WebhookReceiver();
        cluster = new InProcessCluster(Bank.class).with("partita.transport", "database");
        var host = cluster.startWorker(
                "host",
                "partita.manager.enabled=true",
                "spring.main.web-application-type=servlet",
                "server.address=127.0.0.1",
                "server.port=0",
                "partita.webhooks.all.url=" + receiver.url(),
                "partita.security.operator-authorities=ROLE_OPS",
                "partita.security.viewer-authorities=ROLE_SUPPORT",
                "partita.jobs.drill.operator-authorities=ROLE_DRILLER",
                "partita.jobs.transfer.viewer-authorities=ROLE_PAYMENTS");
        root = URI.create("http://127.0.0.1:" + host.getEnvironment().getProperty("local.server.port"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
        receiver.close();
    }

    @ParameterizedTest
    @CsvSource({
        "OPS,      200, 409, 200, 200, 404",
        "SUPPORT,  200, 403, 200, 200, 403",
        "DRILLER,  200, 409, 403, 403, 403",
        "PAYMENTS, 403, 403, 200, 403, 403",
        "TELLER,   403, 403, 403, 403, 403"
    })
    void aLoginMayDoWhatItsAuthoritiesSay(
            String role, int seesDrill, int pausesDrill, int seesTransfer, int seesCluster, int drains)
            throws Exception {
        TestRun drill = launch("drill", "partitions", 1);
        TestRun transfer = launch("transfer", "apiKey", KEY, "amount", 1);
        drill.completes();
        PartitaClient login = as(role);

        assertThat(login.get("/runs/%d/partitions".formatted(drill.id())).status())
                .isEqualTo(seesDrill);
        assertThat(page(role, "/runs/" + drill.id()).statusCode()).isEqualTo(seesDrill);
        assertThat(drill.through(login).post("/pause").status()).isEqualTo(pausesDrill);
        assertThat(login.get("/runs/" + transfer.id()).status()).isEqualTo(seesTransfer);
        assertThat(page(role, "/jobs/drill?like=" + transfer.id()).statusCode())
                .isEqualTo(Math.max(seesDrill, seesTransfer));
        assertThat(login.get("/audit").status()).isEqualTo(seesCluster);
        assertThat(page(role, "/cluster").statusCode()).isEqualTo(seesCluster);
        assertThat(login.send("POST", "/workers/nobody/drain", null).status()).isEqualTo(drains);
    }

    @Test
    void anOperatorOfOneJobSeesAndSchedulesNoOther() throws Exception {
        launch("drill", "partitions", 1);
        launch("transfer", "apiKey", KEY, "amount", 1);
        as("OPS").send("POST", "/schedules", scheduleOf("transfer", KEY)).expect(201);
        PartitaClient driller = as("DRILLER");
        long own = driller.send("POST", "/schedules", scheduleOf("drill", "none"))
                .expect(201)
                .path("id")
                .asLong();

        driller.send("POST", "/schedules", scheduleOf("transfer", KEY)).expect(403);
        driller.send("PUT", "/schedules/" + own, scheduleOf("transfer", KEY)).expect(403);
        for (String list : List.of("/runs", "/jobs", "/schedules")) {
            assertThat(driller.get(list).expect(200).toString())
                    .contains("drill")
                    .doesNotContain("transfer");
            assertThat(page("DRILLER", list.replace("/runs", "/")).body())
                    .contains("drill")
                    .doesNotContain("transfer");
        }
        assertThat(driller.get("/runs?job=transfer").expect(200).path("items")).isEmpty();
        driller.send("DELETE", "/schedules/" + own, null).expect(204);
    }

    @Test
    void aSecretShowsNowhereAndItsMaskIsNeverTakenForItsValue() throws Exception {
        PartitaClient api = as("OPS");
        TestRun run = launch("transfer", "apiKey", KEY, "amount", 1);
        run.fails();
        String partition = "/runs/%d/partitions/%d"
                .formatted(run.id(), run.partition("1").path("id").asLong());
        await().until(() -> api.get(partition + "/logs").toString().contains("Calling"));
        String schedule = "/schedules/"
                + api.send("POST", "/schedules", scheduleOf("transfer", KEY))
                        .expect(201)
                        .path("id")
                        .asLong();
        api.send("PUT", schedule, scheduleOf("transfer", "******")).expect(200);
        api.send("POST", "/schedules", scheduleOf("trasnfer", KEY)).expect(404);
        api.send("POST", "/runs/999999/restart", Map.of("parameters", Map.of("apiKey", KEY)))
                .expect(404);
        api.send("POST", "/jobs/transfer/runs?apiKey=" + KEY, null).expect(400);
        assertThat(api.send("POST", "/runs/%d/abandon".formatted(run.id()), Map.of("reason", KEY + " was revoked"))
                        .expect(202)
                        .path("abandonedFor")
                        .asString())
                .isEqualTo("****** was revoked");
        assertThat(receiver.awaitPost(post -> post.is("run.failed", run.id())).body())
                .doesNotContain(KEY);
        List<String> shown = new ArrayList<>();
        shown.add(api.send(
                        "POST",
                        "/jobs/transfer/runs",
                        Map.of("parameters", Map.of("tag", tag, "apiKey", KEY, "amount", 0)))
                .toString());

        for (String path : List.of(
                "/runs/%d/parameters".formatted(run.id()),
                "/runs/%d/partitions".formatted(run.id()),
                partition + "/attempts",
                partition + "/context",
                partition + "/logs",
                schedule,
                "/audit")) {
            shown.add(api.get(path).expect(200).toString());
        }
        for (String path : List.of("/", "/runs/" + run.id(), partition, "/jobs/transfer?like=" + run.id(), "/audit")) {
            shown.add(page("OPS", path).body());
        }

        assertThat(shown).allSatisfy(text -> assertThat(text).contains("******").doesNotContain(KEY));
        assertThat(cluster.jdbc()
                        .sql("select parameters from partita_schedule where job = 'transfer'")
                        .query(String.class)
                        .list())
                .allMatch(stored -> stored.contains(KEY));
        api.send(
                        "POST",
                        "/jobs/transfer/runs",
                        Map.of("parameters", Map.of("tag", tag, "apiKey", "******", "amount", 1)))
                .expect(400);
    }

    private Map<String, Object> scheduleOf(String job, String key) {
        return Map.of(
                "job",
                job,
                "cron",
                "@yearly",
                "zone",
                "UTC",
                "parameters",
                Map.of("tag", tag, "partitions", 1, "amount", 1, "apiKey", key));
    }

    private TestRun launch(String job, Object... parameters) {
        return TestRun.launch(as("OPS"), cluster.jdbc(), job, tag, parameters);
    }

    private static PartitaClient as(String role) {
        return new PartitaClient(root, role, "secret");
    }

    private static HttpResponse<String> page(String role, String path) throws Exception {
        String login = "Basic " + Base64.getEncoder().encodeToString((role + ":secret").getBytes(UTF_8));
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(root.resolve("/partita" + path))
                                .header("Authorization", login)
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
