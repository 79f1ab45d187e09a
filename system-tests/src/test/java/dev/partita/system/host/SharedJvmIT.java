package dev.partita.system.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.job.Job;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

/** Two installations in one JVM, as in tests that run in parallel. Their executions have the same ids. */
@Timeout(120)
@Tag("slow")
class SharedJvmIT {

    static class Jobs {

        @Bean
        @JobScope
        Supplier<String> tagInScope(@Value("#{jobParameters['tag']}") String tag) {
            return () -> tag;
        }

        @Bean
        Job readJobScope(JobParts parts, Supplier<String> tagInScope) {
            return parts.job(
                    "readJobScope",
                    parts.tasklet("read", () -> assertThat(tagInScope.get()).isEqualTo("theirs")));
        }
    }

    @Test
    void stepsDoNotShareAScope() {
        whileOurFirstStepRuns(theirs ->
                theirs.launch("chunkRehearsal", "theirs", "partitions", 2).completesExactly(2, 1));
    }

    @Test
    void jobsDoNotShareAScope() {
        whileOurFirstStepRuns(theirs -> theirs.launch("readJobScope", "theirs").completes());
    }

    private static void whileOurFirstStepRuns(Consumer<InProcessCluster> meanwhile) {
        try (InProcessCluster ours = new InProcessCluster();
                InProcessCluster theirs = new InProcessCluster(JobParts.class, Jobs.class)) {
            ours.startManager("partita.worker.enabled=true");
            theirs.startManager("partita.worker.enabled=true");
            Gates.Gate gate = ours.gates().arm("ours", "prepare", Gates.Action.HOLD);
            TestRun held = ours.launch("chunkRehearsal", "ours", "partitions", 2);
            gate.awaitArrival();
            try {
                meanwhile.accept(theirs);
            } finally {
                gate.open();
            }
            held.completesExactly(2, 1);
        }
    }
}
