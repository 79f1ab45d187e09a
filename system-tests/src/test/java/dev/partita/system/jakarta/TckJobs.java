package dev.partita.system.jakarta;

import static org.awaitility.Awaitility.await;

import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.util.function.ThrowingSupplier;

/** A cluster of one node that runs some of the job files in the Jakarta Batch TCK's jar, with the TCK's artifacts. */
final class TckJobs implements AutoCloseable {

    private final URLClassLoader loader;
    private final InProcessCluster cluster;

    TckJobs(String... files) throws IOException {
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        loader = new URLClassLoader(
                new URL[] {
                    Path.of("target/dependency/jakarta-batch-tck.jar").toUri().toURL()
                },
                original);
        cluster = new InProcessCluster()
                .with("partita.jakarta-batch.allowed-classes", "com.ibm.jbatch.tck.artifacts.**")
                .with(
                        "partita.jakarta-batch.locations",
                        Stream.of(files)
                                .map("classpath:META-INF/batch-jobs/%s.xml"::formatted)
                                .collect(Collectors.joining(",")));
        Thread.currentThread().setContextClassLoader(loader);
        try {
            cluster.startManager("partita.worker.enabled=true");
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    /**
     * Runs a job to its end. Only the tag identifies the instance, so a second call with the same tag is a restart with
     * other parameters.
     *
     * @param parameters as {@code name=value}
     */
    JobExecution run(String job, String tag, String... parameters) {
        JobParametersBuilder all = new JobParametersBuilder().addString("tag", tag);
        Stream.of(parameters)
                .map(parameter -> parameter.split("=", 2))
                .forEach(pair -> all.addString(pair[0], pair[1], false));
        Job found = cluster.manager().getBeanProvider(Job.class).stream()
                .filter(bean -> bean.getName().equals(job))
                .findFirst()
                .orElseThrow();
        return ThrowingSupplier.of(
                        () -> cluster.manager().getBean(JobOperator.class).start(found, all.toJobParameters()))
                .get();
    }

    /** Starts a job whose partitions never end by themselves, and stops it once they all run. */
    JobExecution runAndStop(String job, String tag, int partitions) {
        CompletableFuture<JobExecution> execution =
                CompletableFuture.supplyAsync(() -> run(job, tag, "run.indefinitely=true"));
        JobParameters identity =
                new JobParametersBuilder().addString("tag", tag).toJobParameters();
        long id = await().until(
                        () -> cluster.manager().getBean(JobRepository.class).getJobInstance(job, identity),
                        Objects::nonNull)
                .getId();
        TestRun run = new TestRun(cluster.api(), cluster.jdbc(), tag, id);
        run.awaitCount("running", partitions);
        run.post("/stop").expect(202);
        run.awaitEnd();
        return execution.join();
    }

    @Override
    public void close() throws IOException {
        cluster.close();
        loader.close();
    }
}
