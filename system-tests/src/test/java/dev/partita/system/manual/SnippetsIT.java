package dev.partita.system.manual;

import static dev.partita.system.manual.ReadersCode.LOANS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.partita.PartitionSelection;
import dev.partita.RunSummary;
import dev.partita.Runs;
import dev.partita.StreamingPartitioner;
import dev.partita.system.manual.ReadersCode.Tenants;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.Services;
import dev.partita.testkit.PartitaTester;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.beans.BeanUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.util.ReflectionTestUtils;

/** The manual's snippets are one application. It starts as a node of both roles, and all that the snippets define runs. */
class SnippetsIT {

    static final LocalDate DAY = LocalDate.of(2027, 3, 1);

    private static final ClassLoader USUAL = SnippetsIT.class.getClassLoader();
    private static final List<String> NUMBERS =
            IntStream.rangeClosed(1, LOANS).mapToObj(Integer::toString).toList();

    /** What a bean's job must leave behind, besides completing. */
    private static final Map<String, Runnable> CHECKS = Map.ofEntries(
            Map.entry("closeOfBusiness", () -> assertRows("accrual", LOANS)),
            Map.entry("accrual", () -> assertRows("accrual where amount = 1", LOANS)),
            Map.entry("catchUp", () -> assertRows("accrual", 2 * LOANS)),
            Map.entry("checkLoans", () -> assertRows("rejected_loan", 1)),
            Map.entry("scoreLoans", () -> assertRows("loan where closed", LOANS)),
            Map.entry("chargeFees", () -> assertRows("effect", LOANS)),
            Map.entry("loadEvents", () -> assertRows("effect", LOANS)),
            Map.entry("updateRates", () -> assertRows("effect", 1)),
            Map.entry("closeBranches", () -> assertRows("effect", 2)),
            Map.entry("accrueAndNotify", () -> assertRows("effect where what like 'acme %'", LOANS)),
            Map.entry("postToBank", SnippetsIT::assertPostings),
            Map.entry("printCheques", SnippetsIT::assertStatements));

    @TempDir
    static Path classes;

    @TempDir
    static Path files;

    private static URLClassLoader loader;
    private static InProcessCluster cluster;
    private static ConfigurableApplicationContext node;
    private static Runs runs;
    private static JdbcClient bank;

    @BeforeAll
    static void compileAndStart() throws IOException {
        assertThat(SnippetCompiler.errors(
                        Page.all().stream().flatMap(Page::snippets).toList(), classes))
                .isEmpty();
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, USUAL);
        Thread.currentThread().setContextClassLoader(loader);

        String bankName = Services.newDatabase();
        bank = JdbcClient.create(Services.database().dataSource(bankName));
        bank.sql("create table posting (id bigint, principal numeric)").update();
        cluster = new InProcessCluster(SnippetBeans.class, ReadersCode.class, PartitaTester.class).withoutMonitoring();
        cluster.jdbc().sql(ReadersCode.TABLES).update();
        node = cluster.startManager(
                "partita.worker.enabled=true",
                "partita.worker.concurrency=3",
                "spring.application.version=1.0",
                "partita.steps.renderReports.pool=default",
                // The proof in the page on testing has two runs for each commit.
                "partita.steps.accrueInterest.grid-size=1",
                "events.file=" + Files.write(events(), NUMBERS),
                "statements.folder=" + Files.createDirectory(files.resolve("statements")),
                "rates.folder="
                        + Files.createFile(files.resolve("rates-" + DAY + ".csv"))
                                .getParent(),
                "approval.file=" + Files.createFile(files.resolve("approved")),
                "bank.url=" + Services.database().jdbcUrl(bankName),
                "bank.user=" + Services.database().username(),
                "bank.password=" + Services.database().password());
        runs = node.getBean(Runs.class);
    }

    @AfterAll
    static void stop() throws IOException {
        Thread.currentThread().setContextClassLoader(USUAL);
        if (cluster != null) {
            cluster.close();
            loader.close();
        }
    }

    @BeforeEach
    void resetData() throws IOException {
        cluster.jdbc()
                .sql("delete from accrual; delete from effect; update loan set closed = false")
                .update();
        Files.write(events(), NUMBERS);
    }

    @TestFactory
    Stream<DynamicTest> everyJobAndStepCompletes() {
        List<Method> beans =
                Stream.of(Job.class, Step.class).flatMap(SnippetBeans::defining).toList();
        assertThat(beans).extracting(Method::getName).doesNotHaveDuplicates().containsAll(CHECKS.keySet());
        return beans.stream()
                .map(bean -> dynamicTest(bean.getName(), () -> {
                    resetData();
                    assertCompletes(launch(SnippetBeans.jobOf(bean), DAY));
                    CHECKS.getOrDefault(bean.getName(), () -> {}).run();
                }));
    }

    @Test
    void everyPartOfAStepIsInAStep() {
        assertThat(Stream.of(ItemReader.class, ItemWriter.class, Tasklet.class, StreamingPartitioner.class)
                        .flatMap(SnippetBeans::defining)
                        .map(Method::getName))
                .as("Use each in a snippet's step, or in one of ReadersCode")
                .isNotEmpty()
                .allMatch(name -> node.getBeanFactory().getDependentBeans(name).length > 0);
    }

    @TestFactory
    Stream<DynamicTest> everyTestPasses() {
        List<Method> tests = SnippetBeans.classes()
                .flatMap(snippet -> Stream.of(snippet.getDeclaredClasses()))
                .flatMap(nested -> Stream.of(nested.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Test.class))
                .toList();
        assertThat(tests).isNotEmpty();
        return tests.stream()
                .map(test -> dynamicTest(test.getName(), () -> {
                    Class<?> type = test.getDeclaringClass();
                    Object instance = BeanUtils.instantiateClass(
                            type.getDeclaredConstructors()[0], node.getBean(type.getEnclosingClass()));
                    node.getAutowireCapableBeanFactory().autowireBean(instance);
                    ReflectionTestUtils.invokeMethod(instance, test.getName());
                }));
    }

    @Test
    void theMethodThatLaunchesARunDoesSo() {
        List<Method> plain = SnippetBeans.methods()
                .filter(method -> !method.isSynthetic() && method.getAnnotations().length == 0)
                .toList();
        assertThat(plain).as("Call each in a test").extracting(Method::getName).containsExactly("closeDay");

        assertCompletes(ReflectionTestUtils.invokeMethod(
                node.getBean(plain.get(0).getDeclaringClass()), "closeDay", runs, DAY.plusDays(1)));
        assertRows("accrual", LOANS);
    }

    @Test
    void theResultsAreThoseThatTheManualNames() {
        assertThat(assertCompletes(launch("sumPaymentsJob", DAY.plusDays(1))).result())
                .hasToString("{cents=300}");
        assertThat(assertCompletes(launch("accrual", DAY.plusDays(1))).result()).hasToString("{value=150}");
    }

    @Test
    void aRedoTakesTheAccrualsBackFirst() {
        RunSummary run = assertCompletes(runs.launch(
                "accrueWithUndoJob",
                new JobParametersBuilder()
                        .addLocalDate("date", DAY)
                        .addString("purpose", "redo")
                        .toJobParameters()));
        cluster.jdbc().sql("update accrual set amount = 0").update();

        runs.redo(run.id(), PartitionSelection.all(), new JobParameters(), "wrong amounts");

        assertCompletes(run);
        assertRows("accrual", LOANS);
        assertRows("accrual where amount = 1", LOANS);
    }

    @Test
    void aRestartGoesOnInAMendedFile() throws IOException {
        Files.write(
                events(),
                NUMBERS.stream()
                        .map(number -> number.equals("80") ? "eighty" : number)
                        .toList());
        RunSummary run = awaitEnd(launch("loadMendableEventsJob", DAY.plusDays(1)));
        assertThat(run.error()).contains("eighty");

        Files.write(events(), NUMBERS);
        runs.restart(run.id());

        assertCompletes(run);
        assertThat(cluster.jdbc()
                        .sql("select what from effect")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrderElementsOf(NUMBERS);
    }

    private static RunSummary launch(String job, LocalDate date) {
        JobParametersBuilder parameters = new JobParametersBuilder().addLocalDate("date", date);
        if (job.equals("accrual")) {
            parameters.addString("rate", "0.01");
        }
        Tenants.set("acme");
        return runs.launch(job, parameters.toJobParameters());
    }

    private static RunSummary awaitEnd(RunSummary run) {
        return await().until(() -> runs.get(run.id()), now -> !now.status().isRunning());
    }

    private static RunSummary assertCompletes(RunSummary run) {
        RunSummary ended = awaitEnd(run);
        assertThat(ended.status()).as("%s: %s", ended.job(), ended.error()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(ended.partitions().completed())
                .as("the completed partitions of %s", ended.job())
                .isPositive()
                .isEqualTo(ended.partitions().total());
        return ended;
    }

    private static void assertRows(String rows, long expected) {
        assertThat(cluster.jdbc()
                        .sql("select count(*) from " + rows)
                        .query(Long.class)
                        .single())
                .as(rows)
                .isEqualTo(expected);
    }

    private static void assertPostings() {
        assertThat(bank.sql("select id from posting").query(String.class).list())
                .containsExactlyInAnyOrderElementsOf(NUMBERS);
    }

    private static void assertStatements() {
        assertThat(files.resolve("statements/partition0.csv")).content().startsWith("1,1");
    }

    private static Path events() {
        return files.resolve("events.txt");
    }
}
