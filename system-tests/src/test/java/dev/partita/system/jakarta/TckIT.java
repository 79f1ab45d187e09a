package dev.partita.system.jakarta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.support.TestRun;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;

/**
 * The ten job files of the Jakarta Batch TCK that have a partition, against the outcomes that its tests expect. Where it
 * has no test for a file, the outcome is the one that the file's artifacts check for.
 */
class TckIT {

    private static TckJobs tck;

    /** Two files have the id of another, so they need a cluster of their own. */
    private static TckJobs namesakes;

    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() throws IOException {
        tck = new TckJobs(
                "chunkrestartPartitionedCheckpt10",
                "job_batchlet_longrunning_partitioned",
                "job_partitioned_1step",
                "job_partitioned_artifacts",
                "partitionCtxPropagation",
                "partitionRerun",
                "partitioned_step_persistent_user_data",
                "partitioned_thread_tracking_job_and_step_listeners");
        namesakes = new TckJobs("job_batchlet_longrunning_partitioned_inflow", "job_partitioned_1step_exitStatusTest");
    }

    @AfterAll
    static void stop() throws IOException {
        tck.close();
        namesakes.close();
    }

    @Test
    void whatPartitionsSetInTheirContextsDoesNotReachTheJobOrTheStep() {
        JobExecution job = tck.run("job_partitioned_1step", tag);

        assertEnded(job, BatchStatus.COMPLETED, "COMPLETED");
        assertThat(step(job, "step1").getExitStatus().getExitCode()).isEqualTo("COMPLETED");
    }

    @Test
    void anAnalyzerSetsTheExitStatusOfTheJobAndTheStep() {
        JobExecution job = namesakes.run("job_partitioned_1step", tag, "sleep.time=0");

        assertEnded(job, BatchStatus.COMPLETED, "JOB EXIT STATUS: 10");
        assertThat(job.getStepExecutions()).hasSize(1);
        assertThat(step(job, "step1").getExitStatus().getExitCode()).isEqualTo("STEP EXIT STATUS: 10");
    }

    @Test
    void longRunningPartitionsStopAndRestartWithOtherParameters() {
        String job = "job_batchlet_longrunning_partitioned";

        assertEnded(tck.runAndStop(job, tag, 4), BatchStatus.STOPPED, "STOPPED");
        assertEnded(tck.run(job, tag, "run.indefinitely=false"), BatchStatus.COMPLETED, "COMPLETED");
    }

    @Test
    void soDoThoseInAFlow() {
        String job = "job_batchlet_longrunning_partitioned";
        assertEnded(namesakes.runAndStop(job, tag, 4), BatchStatus.STOPPED, "STOPPED");

        JobExecution restart = namesakes.run(job, tag, "run.indefinitely=false");
        assertEnded(restart, BatchStatus.COMPLETED, "GOOD.STEP.GOOD.STEP");
        assertThat(restart.getStepExecutions())
                .extracting(StepExecution::getStepName)
                .containsExactly("step1", "step2", "step3");
    }

    @Test
    void theCollectorAnalyzerAndReducerCommit() {
        assertEnded(
                tck.run("job_partitioned_artifacts", tag, "numPartitionsProp=3"),
                BatchStatus.COMPLETED,
                trace(3, "Before"));
    }

    @ParameterizedTest
    @CsvSource({
        "3, 7, 5, false, 1, Before, COMPLETED",
        "2, 4, 3, true, 4, Rollback, FAILED",
        "3, 3, 1, true, 3, Rollback, FAILED"
    })
    void aFailedPartitionRollsBackAndTheRestartFollowsPartitionsOverride(
            int first, int second, int failing, boolean override, int collected, String reduction, BatchStatus status) {
        String job = "job_partitioned_artifacts";

        assertEnded(
                tck.run(job, tag, "numPartitionsProp=" + first, "failThisPartition=0", "partitionsOverride=false"),
                BatchStatus.FAILED,
                trace(first, "Rollback"));
        assertEnded(
                tck.run(
                        job,
                        tag,
                        "numPartitionsProp=" + second,
                        "failThisPartition=" + failing,
                        "partitionsOverride=" + override),
                status,
                trace(collected, reduction));
    }

    @Test
    void chunkPartitionsRestartAtTheirCheckpoints() {
        String job = "chunkrestartPartitionedCheckpt10";
        String[] parameters = {
            "readrecord.fail=23", "app.arraysize=30", "app.writepoints=0,10,20,30", "app.next.writepoints=20,30"
        };

        JobExecution first = tck.run(job, tag, parameters);
        assertEnded(first, BatchStatus.FAILED, trace(8, "Rollback"));
        JobExecution second = tck.run(job, tag, parameters);
        assertEnded(second, BatchStatus.COMPLETED, trace(4, "Before"));
        assertThat(second.getJobInstance().getId())
                .isEqualTo(first.getJobInstance().getId());
    }

    @Test
    void aRestartRunsTheFailedPartitionAndACompletedStepRunsAllAgain() {
        assertRerun(BatchStatus.FAILED, 2, "force.failure=true", "force.failure2=false");
        assertRerun(BatchStatus.FAILED, 1, "force.failure=false", "force.failure2=true");
        assertRerun(BatchStatus.COMPLETED, 3, "force.failure=false", "force.failure2=false");
    }

    @Test
    void eachPartitionAndTheStepKeepTheirOwnPersistentUserData() {
        String job = "partitioned_step_persistent_user_data";

        assertEnded(
                tck.run(job, tag, "execution.number=1", "throw.reader.exception.for.these.items=2"),
                BatchStatus.FAILED,
                "FAILED");
        assertEnded(tck.run(job, tag, "execution.number=2"), BatchStatus.COMPLETED, "COMPLETED");
    }

    @Test
    void jobAndStepListenersShareOneThread() {
        assertEnded(
                tck.run("partitioned_thread_tracking_job_and_step_listeners", tag), BatchStatus.COMPLETED, "GOOD_EXIT");
    }

    /** The batchlet passes JUnit its message where the expected value belongs. The TCK disables this test. */
    @Test
    void theContextPropagationJobFailsBecauseItComparesTwoDifferentConstants() {
        JobExecution job = tck.run("partitionCtxPropagation", tag);

        assertThat(job.getStatus()).isEqualTo(BatchStatus.FAILED);
        assertThat(job.getAllFailureExceptions().get(0))
                .hasMessageContaining(
                        "topLevelJobProperty.value ==> expected: <Job Property comparison> but was: <topLevelJobProperty.value>");
    }

    private void assertRerun(BatchStatus status, int collected, String... parameters) {
        JobExecution job = tck.run("partitionRerun", tag, parameters);
        assertEnded(job, status, (step(job, "step1").getId() + ",").repeat(collected));
    }

    private static String trace(int collected, String reduction) {
        return "nullBegin" + "CA".repeat(collected) + reduction + "After";
    }

    private static StepExecution step(JobExecution job, String name) {
        return job.getStepExecutions().stream()
                .filter(step -> step.getStepName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void assertEnded(JobExecution job, BatchStatus status, String exitStatus) {
        assertThat(job.getStatus() + " " + job.getExitStatus().getExitCode())
                .as("%s", job.getAllFailureExceptions())
                .isEqualTo(status + " " + exitStatus);
    }
}
