package dev.partita.system.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.rehearsal.Audit;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.context.ConfigurableApplicationContext;

/** An application that has added Partita's plain jars, and is both manager and worker. */
record Host(InProcessCluster cluster, ConfigurableApplicationContext context) {

    /** It has no web layer unless the settings give it one. */
    static Host start(InProcessCluster cluster, String name, String... settings) {
        String[] all = Stream.concat(Stream.of("partita.manager.enabled=true"), Stream.of(settings))
                .toArray(String[]::new);
        return new Host(cluster, cluster.startWorker(name, all));
    }

    /**
     * Runs a job to its end through Spring Batch's operator, checks its rows, and returns the workers that wrote them.
     *
     * @param parameters as {@code name=value}
     */
    List<String> runsExactly(int partitions, String... parameters) throws Exception {
        String tag = TestRun.newTag();
        JobParametersBuilder values =
                new JobParametersBuilder().addString("tag", tag).addLong("partitions", (long) partitions);
        Stream.of(parameters).map(pair -> pair.split("=", 2)).forEach(pair -> values.addString(pair[0], pair[1]));

        JobExecution run = context.getBean(JobOperator.class)
                .start(context.getBean("chunkRehearsal", Job.class), values.toJobParameters());

        assertThat(run.getStatus()).as("%s", run).isEqualTo(BatchStatus.COMPLETED);
        assertThat(Audit.of(cluster.jdbc(), tag, partitions)).isEqualTo(Audit.exact(partitions));
        return cluster.jdbc()
                .sql("select distinct worker from drill_effect where tag = ?")
                .param(tag)
                .query(String.class)
                .list();
    }
}
