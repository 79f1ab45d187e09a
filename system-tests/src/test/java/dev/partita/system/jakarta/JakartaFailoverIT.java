package dev.partita.system.jakarta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.FleetTest;
import dev.partita.system.support.TestRun;
import org.junit.jupiter.api.Test;

/** A job XML file on the loader path of the real -exec jars. */
class JakartaFailoverIT extends FleetTest {

    @Test
    void checkpointsAndCollectedDataSurviveTheLossOfAWorkerAndThenOfTheManager() {
        Gates.Gate thirdChunk = hold("collected-0-20");
        Gates.Gate analysis = hold("analyzed");
        TestRun run = launch("jakartaRehearsal", "items", 45).through(fleet.client("manager-2"));

        String worker = thirdChunk.awaitArrival();
        assertThat(jdbc.sql("select count(*) from drill_effect where tag = ? and partition_no = 0")
                        .param(tag)
                        .query(Long.class)
                        .single())
                .isEqualTo(20);
        fleet.node(worker).kill();
        fleet.node(analysis.awaitArrival()).kill();

        assertThat(run.completes().path("exitStatus").asString()).isEqualTo("90 items, 90 distinct");
        assertThat(run.audit(90)).isEqualTo(Audit.exact(90));
        assertThat(run.outcomes("partition0")).containsExactly("LOST", "COMPLETED");
        assertThat(run.jobStatuses()).containsExactly("FAILED", "COMPLETED");
    }
}
