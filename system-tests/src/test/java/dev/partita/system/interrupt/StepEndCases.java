package dev.partita.system.interrupt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens around the end of a step, with the jobs of {@link StepEndJobs}. */
abstract class StepEndCases {

    private final String tag = TestRun.newTag();
    private final InProcessCluster cluster;
    private final Interruptions interruptions;

    StepEndCases(InProcessCluster cluster) {
        this.cluster = cluster;
        this.interruptions = new Interruptions(cluster);
    }

    @Test
    void anAdoptionDoesNotPassAStopThatWaitsForARestart() {
        Gates.Gate gate = hold("afterJob");
        TestRun run = cluster.launch("approvalOnTheManager", tag);
        gate.awaitArrival();

        interruptions.loseManager(run);

        run.awaitEnd("STOPPED");
        gate.open();
        assertThat(Scene.notes(tag)).containsExactly("prepared");
        run.restart().completes();
        assertThat(Scene.notes(tag)).containsExactly("prepared", "paid");
    }

    @Test
    void aLocallyPartitionedStepGoesOnAfterAnAdoption() {
        Gates.Gate gate = hold("second");
        TestRun run = cluster.launch("locallyPartitioned", tag);
        gate.awaitArrival();

        interruptions.loseManager(run);

        run.completes();
        gate.open();
        assertThat(run.audit(2)).isEqualTo(Audit.exact(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"strict", "strictInAFlow", "strictOnTheManager"})
    void aChunkStepThatItsListenerFailedReadsAgainOnARestart(String job) {
        TestRun run = cluster.launch(job, tag);
        run.fails();
        assertThat(run.rows()).isEqualTo(19);

        run.restart().completes();

        assertThat(run.audit(20)).isEqualTo(Audit.exact(20));
    }

    @Test
    void aStepThatSavesNoStateWritesItsFileAnew() throws IOException {
        loseWorkerAfterLastChunk("listing");

        assertThat(Files.readAllLines(cluster.gates().dir().resolve(tag + "-out")))
                .hasSize(21)
                .endsWith("19", "end");
    }

    @Test
    void aReaderThatSavesNoPositionIsNotReadAgainAfterTheLastChunk() {
        assertThat(loseWorkerAfterLastChunk("composite").audit(20)).isEqualTo(Audit.exact(20));
    }

    @Test
    void aStepScopedListenerIsBuiltAfterTheListenersBeforeIt() {
        cluster.launch("lateBinding", tag).completes();

        assertThat(Scene.notes(tag)).containsExactly("loans");
    }

    @Test
    void aTaskletThatSawAStopIsRolledBackUnderAnyTransactionAttribute() {
        Gates.Gate gate = hold("working");
        TestRun run = cluster.launch("withAttribute", tag);
        gate.awaitArrival();
        run.post("/stop").expect(202);
        await().until(() -> Scene.steps.get(tag).isTerminateOnly());
        gate.open();
        run.awaitEnd("STOPPED");

        run.restart().completes();

        assertThat(run.audit(1)).isEqualTo(Audit.exact(1));
    }

    @Test
    void aRestartedPartitionDoesNotSeeWhatOthersPutInTheJobsContext() {
        TestRun run = cluster.launch("neighbours", tag);
        run.fails();

        run.restart().completes();

        assertThat(Scene.notes(tag)).containsExactly("p1 sees null", "p1 sees null", "last=1");
    }

    private TestRun loseWorkerAfterLastChunk(String job) {
        // The old attempt stays at the gate, so that it does not close the file under the new one.
        Gates.Gate gate = hold("afterStep");
        TestRun run = cluster.launch(job, tag);
        gate.awaitArrival();
        interruptions.loseWorker(run);
        run.completes();
        return run;
    }

    private Gates.Gate hold(String point) {
        return cluster.gates().arm(tag, point, Gates.Action.HOLD);
    }
}
