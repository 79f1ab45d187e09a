package dev.partita.system.business;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.PartitionAttempt;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.AutoConfigurePartita;
import dev.partita.testkit.PartitaTester;
import dev.partita.testkit.WorkerLoss;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.transform.Result;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.builder.MultiResourceItemWriterBuilder;
import org.springframework.batch.infrastructure.item.json.builder.JsonFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.CompositeItemWriter;
import org.springframework.batch.infrastructure.item.xml.builder.StaxEventItemWriterBuilder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.WritableResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.oxm.Marshaller;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.ThrowingFunction;

/** Spring Batch's file writers, on output files and on plain paths, through lost and frozen workers. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "spring.main.banner-mode=off",
            "logging.level.root=WARN",
            "logging.level.org.springframework.batch=OFF"
        })
@AutoConfigurePartita
@DirtiesContext
@Timeout(90)
class OutputFilesIT {

    private static final int ITEMS = 35;

    /** Is told each place that a run comes to. */
    private static volatile Consumer<String> observer;

    @TempDir
    Path dir;

    @Autowired
    private PartitaTester partita;

    @Autowired
    private ConfigurableApplicationContext context;

    private final String tag = TestRun.newTag();

    @BeforeEach
    void observeNothing() {
        observer = place -> {};
    }

    @ParameterizedTest
    @CsvSource({
        "flat, output",
        "xml, output",
        "json, output",
        "flat, plain",
        "xml, plain",
        "json, plain",
        "direct, plain"
    })
    void aFileIsAsIfNothingHadHappened(String format, String path) throws Exception {
        WorkerLoss last = WorkerLoss.afterChunk(4, "p0").byFreezing();

        JobExecution run = run(
                "files",
                format,
                path,
                WorkerLoss.afterChunk(0, "p0").byFreezing(),
                WorkerLoss.afterChunk(1, "p0"),
                WorkerLoss.afterChunk(2, "p0").byFreezing(),
                last);

        assertThat(run.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(last.outcomes()).containsExactly("LOST", "LOST", "LOST", "LOST", "COMPLETED");
        assertThat(dir.resolve("p0")).hasSameTextualContentAs(dir.resolve("p1"));
        assertThat(Pattern.compile("(?<!/)item\\d+")
                        .matcher(Files.readString(dir.resolve("p0")))
                        .results())
                .hasSize(ITEMS);
        await().untilAsserted(() -> assertThat(names()).containsExactly("p0", "p1"));
        assertThat(openFiles()).isEmpty();
    }

    @Test
    void aFrozenWorkerShowsWhatAWriterOfTheApplicationsDoesToAPlainPath() throws Exception {
        run("files", "own", "plain", WorkerLoss.afterChunk(1, "p0").byFreezing());

        assertThat(Files.readAllLines(dir.resolve("p1"))).hasSize(ITEMS);
        assertThat(Files.readAllLines(dir.resolve("p0"))).hasSize(ITEMS + 10);
    }

    @Test
    void nothingAppearsUntilThePartitionCompletesAndARestartResumesTheFile() throws Exception {
        Files.writeString(dir.resolve("p0"), "yesterday");
        failAt("p0 item25");

        assertThat(run("files", "flat", "output").getStatus()).isEqualTo(BatchStatus.FAILED);
        assertThat(dir.resolve("p0")).hasContent("yesterday");

        List<String> written = new CopyOnWriteArrayList<>();
        observer = written::add;
        assertThat(run("files", "flat", "output").getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(written).startsWith("p0 item20");
        assertThat(dir.resolve("p0")).hasSameTextualContentAs(dir.resolve("p1"));
        assertThat(names()).containsExactly("p0", "p1");
    }

    @Test
    void aFileThatTheNextWorkerCannotReachFailsThePartitionUntilItIsBack() throws Exception {
        failAt("p0 item25");
        run("files", "flat", "output");
        Path folder = dir.resolve(names().get(0));
        Files.move(folder, dir.resolve("elsewhere"));

        assertThat(errorOf(run("files", "flat", "output")))
                .contains("What attempt 1 has written of " + dir.resolve("p0"), "cannot be reached from this worker");
        assertThat(dir.resolve("p0")).doesNotExist();

        Files.move(dir.resolve("elsewhere"), folder);
        assertThat(run("files", "flat", "output").getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(dir.resolve("p0")).hasSameTextualContentAs(dir.resolve("p1"));
    }

    @ParameterizedTest
    @CsvSource({"flat, smaller than size at last commit", "xml, had been written at the last checkpoint"})
    void aFileThatHasLostItsEndIsNotPublished(String format, String error) throws Exception {
        failAt("p0 item25");
        run("files", format, "output");
        Files.writeString(dir.resolve(names().get(0)).resolve("1/p0"), "<all>");

        assertThat(errorOf(run("files", format, "output"))).contains(error);
        assertThat(dir.resolve("p0")).doesNotExist();
    }

    @Test
    void aFileThatCouldNotBeMovedIntoPlaceIsPublishedWithoutRunningTheStepAgain() throws Exception {
        observer = place -> {
            if (place.equals("p0 afterStep")) {
                dir.resolve("p0/obstacle").toFile().mkdirs();
            }
        };
        assertThat(errorOf(run("files", "xml", "output"))).contains("Could not write the output file");

        FileSystemUtils.deleteRecursively(dir.resolve("p0"));
        List<String> places = new CopyOnWriteArrayList<>();
        observer = places::add;
        JobExecution restart = run("files", "xml", "output");

        assertThat(restart.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(places).containsExactly("aggregated SIGNED", "aggregated SIGNED");
        assertThat(dir.resolve("p0")).hasSameTextualContentAs(dir.resolve("p1"));
        assertThat(names()).containsExactly("p0", "p1");
    }

    @Test
    void aMultiResourceWriterIsRefused() throws Exception {
        assertThat(errorOf(run("files", "multi", "output"))).contains("MultiResourceItemWriter", "more partitions");
    }

    @Test
    void theFileOfAnEarlierStepOfAFlowIsPublishedByALaterAttempt() throws Exception {
        WorkerLoss loss = WorkerLoss.afterChunk(4, "p0");

        run("flows", "flat", "output", loss, WorkerLoss.afterChunk(4, "p0"));

        assertThat(loss.outcomes()).containsExactly("LOST", "LOST", "COMPLETED");
        assertThat(dir.resolve("p0")).hasSameTextualContentAs(dir.resolve("p1"));
        assertThat(names()).containsExactly("p0", "p1");
    }

    @Test
    void theFileOfAStepThatFailedIsNotPublishedAlthoughItsFlowGoesOn() throws Exception {
        failAt("p0 item25");

        assertThat(run("flows", "flat", "output").getStatus()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(names()).containsExactly("p1");
    }

    @Test
    void twoPartitionsWithOneFileAreRefused() throws Exception {
        assertThat(errorOf(run("files", "flat", "shared"))).contains("has the output file", "already");
    }

    @Test
    void aWriterThatWouldStartOverIsRefused() throws Exception {
        assertThat(errorOf(run("files", "forgetful", "output"))).contains("saveState(false)");
        assertThat(dir.resolve("p0")).doesNotExist();
    }

    private void failAt(String place) {
        observer = reached -> {
            if (reached.equals(place)) {
                JobParts.failOnce(place);
            }
        };
    }

    private JobExecution run(String job, String format, String path, WorkerLoss... losses) throws Exception {
        return partita.run(
                context.getBean(job, Job.class),
                new JobParametersBuilder()
                        .addString("tag", tag)
                        .addString("dir", dir.toString())
                        .addString("format", format)
                        .addString("path", path)
                        .toJobParameters(),
                losses);
    }

    private String errorOf(JobExecution run) {
        assertThat(run.getStatus()).isEqualTo(BatchStatus.FAILED);
        return context.getBean(JdbcClient.class)
                .sql("select error from partita_run where id = ?")
                .param(run.getJobInstance().getId())
                .query(String.class)
                .single();
    }

    private List<String> names() {
        return Stream.of(dir.toFile().list()).sorted().toList();
    }

    /** Linux lists a process's open files. Elsewhere this finds none. */
    private List<String> openFiles() {
        return Stream.ofNullable(new File("/proc/self/fd").listFiles())
                .flatMap(Stream::of)
                .map(ThrowingFunction.of(File::getCanonicalPath))
                .filter(path -> path.startsWith(dir.toString()))
                .toList();
    }

    @Configuration
    @EnableAutoConfiguration
    @Import(JobParts.class)
    static class Application {

        @Bean
        @StepScope
        ItemStreamReader<Integer> numbers() {
            return JobParts.numbersBelow(ITEMS);
        }

        @Bean
        @StepScope
        ItemStreamWriter<String> file(
                @Value("#{jobParameters['dir']}") String dir,
                @Value("#{jobParameters['format']}") String format,
                @Value("#{jobParameters['path']}") String path) {
            PartitionAttempt attempt = PartitionAttempt.current();
            Path target = Path.of(dir, path.equals("shared") ? "all" : attempt.partitionName());
            WritableResource resource =
                    path.equals("plain") ? new FileSystemResource(target) : attempt.outputFile(target);
            var flat = new FlatFileItemWriterBuilder<String>()
                    .name("flat")
                    .headerCallback(file -> file.write("header"))
                    .lineAggregator(item -> item)
                    .footerCallback(file -> file.write("footer"));
            return switch (format) {
                case "flat" -> flat.resource(resource).shouldDeleteIfEmpty(true).build();
                case "direct" -> flat.resource(resource).transactional(false).build();
                case "forgetful" -> flat.resource(resource).saveState(false).build();
                case "multi" ->
                    new MultiResourceItemWriterBuilder<String>()
                            .name("multi")
                            .resource(resource)
                            .itemCountLimitPerResource(20)
                            .delegate(flat.build())
                            .build();
                case "json" ->
                    new JsonFileItemWriterBuilder<String>()
                            .name("json")
                            .resource(resource)
                            .jsonObjectMarshaller(item -> '"' + item + '"')
                            .build();
                case "xml" ->
                    new StaxEventItemWriterBuilder<String>()
                            .name("xml")
                            .resource(resource)
                            .rootTagName("all")
                            .shouldDeleteIfEmpty(true)
                            .marshaller(new Elements())
                            .build();
                default ->
                    chunk ->
                            Files.write(target, chunk.getItems(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            };
        }

        @Bean
        Step write(JobParts parts, ItemStreamReader<Integer> numbers, ItemStreamWriter<String> file) {
            return parts.builder("write")
                    .listener(new StepExecutionListener() {
                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            observer.accept(PartitionAttempt.current().partitionName() + " afterStep");
                            return step.getStatus() == BatchStatus.COMPLETED ? new ExitStatus("SIGNED") : null;
                        }
                    })
                    .<Integer, String>chunk(10)
                    .transactionManager(parts.transactions())
                    .reader(numbers)
                    .processor(number -> {
                        observer.accept(PartitionAttempt.current().partitionName() + " item" + number);
                        return "item" + number;
                    })
                    .writer(new CompositeItemWriter<>(List.of(file)))
                    .build();
        }

        @Bean
        Step flow(JobParts parts, @Qualifier("write") Step write) {
            return parts.builder("flow")
                    .flow(new FlowBuilder<Flow>("writeAndGoOn")
                            .start(write)
                            .on("*")
                            .to(parts.tasklet("goOn", () -> {}))
                            .build())
                    .build();
        }

        @Bean
        Job files(JobParts parts) {
            return parts.job(
                    "files",
                    parts.over("write", 2)
                            .aggregator((whole, partitions) -> partitions.forEach(ended -> observer.accept(
                                    "aggregated " + ended.getExitStatus().getExitCode())))
                            .build());
        }

        @Bean
        Job flows(JobParts parts) {
            return parts.job("flows", parts.over("flow", 2).build());
        }
    }

    /** Writes a text as an empty element of that name. */
    private static final class Elements implements Marshaller {

        @Override
        public boolean supports(Class<?> type) {
            return true;
        }

        @Override
        public void marshal(Object item, Result result) throws IOException {
            try {
                TransformerFactory.newInstance()
                        .newTransformer()
                        .transform(new StreamSource(new StringReader("<" + item + "/>")), result);
            } catch (javax.xml.transform.TransformerException e) {
                throw new IOException(e);
            }
        }
    }
}
