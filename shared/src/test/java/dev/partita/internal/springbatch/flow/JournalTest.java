package dev.partita.internal.springbatch.flow;

import static dev.partita.internal.springbatch.step.EarlierVisit.Rule.PASS_OVER;
import static dev.partita.internal.springbatch.step.EarlierVisit.Rule.REPLAY;
import static dev.partita.internal.springbatch.step.EarlierVisit.Rule.RESTART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.batch.core.BatchStatus.ABANDONED;
import static org.springframework.batch.core.BatchStatus.COMPLETED;
import static org.springframework.batch.core.BatchStatus.FAILED;
import static org.springframework.batch.core.BatchStatus.STOPPED;

import dev.partita.internal.springbatch.flow.Journal.Decision;
import dev.partita.internal.springbatch.flow.Journal.Stage;
import dev.partita.internal.springbatch.flow.Journal.StepVisit;
import dev.partita.internal.springbatch.flow.Journal.Visit;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;

class JournalTest {

    private final FencedJobExecution job = fencedJob();
    private final List<Decision> stored = new ArrayList<>();
    private long lastId;

    @Test
    void eachVisitToAStepHasTheNextNumber() {
        Journal journal = journal();

        assertThat(journal.arriveAt("load")).isNull();
        assertThat(journal.begin("load")).isEqualTo("load#1");
        assertThat(journal.begin("check")).isEqualTo("check#1");
        assertThat(journal.arriveAt("load")).isNull();
        assertThat(journal.begin("load")).isEqualTo("load#2");
    }

    @Test
    void aStepIsNumberedWithinTheVisitToTheStepThatEnclosesIt() {
        Journal journal = journal();

        assertThat(inside(job, "round#1", () -> journal.begin("load"))).isEqualTo("round#1/load#1");
        assertThat(inside(job, "round#2", () -> journal.begin("load"))).isEqualTo("round#2/load#1");
        assertThat(inside(fencedJob(), "parent#1", () -> journal.begin("load"))).isEqualTo("load#1");
    }

    @Test
    void theBranchesOfASplitEachBeginTheVisitAtWhichTheyArrived() {
        Journal journal = journal();
        journal.arriveAt("load");

        String other = CompletableFuture.supplyAsync(() -> journal.begin("load"), task -> new Thread(task).start())
                .join();

        assertThat(other).isEqualTo("load#2");
        assertThat(journal.begin("load")).isEqualTo("load#1");
    }

    @Test
    void aStepThatEndedDoesNotStartAgainAndShowsTheFlowHowItEnded() {
        Journal journal = journal(step("load#1", Stage.ENDED, COMPLETED));

        EarlierVisit earlier = journal.arriveAt("load");

        assertThat(ruleAndStatusOf(earlier)).containsExactly(REPLAY, COMPLETED);
        assertThat(job.getStepExecutions())
                .extracting(StepExecution::getId)
                .containsExactly(earlier.execution().getId());
        assertThat(journal.arriveAt("load")).as("the second visit").isNull();
    }

    @Test
    void aFailedStepThatTheFlowWentOnFromIsReplayedAsFailed() {
        Journal journal = journal(step("load#1", Stage.ENDED, ABANDONED));

        assertThat(ruleAndStatusOf(journal.arriveAt("load"))).containsExactly(REPLAY, FAILED);
    }

    @Test
    void aStepThatStoppedStopsTheFlowAgain() {
        Journal journal = journal(step("load#1", Stage.ENDED, STOPPED));

        assertThat(journal.arriveAt("load").execution().isTerminateOnly()).isTrue();
    }

    @Test
    void anInterruptedStepResumesAsTheSameVisit() {
        Journal journal = journal(step("load#1", Stage.ENDED, COMPLETED), step("load#2", Stage.INTERRUPTED, FAILED));
        journal.arriveAt("load");

        EarlierVisit interrupted = journal.arriveAt("load");

        assertThat(interrupted.execution().getId()).isEqualTo(2);
        assertThat(ruleAndStatusOf(interrupted)).containsExactly(RESTART, FAILED);
        assertThat(journal.begin("load")).isEqualTo("load#2");
    }

    @Test
    void afterARestartSpringBatchDecidesAboutStepsOutsideALoop() {
        Journal journal = journal(
                step("load#1", Stage.ENDED_BEFORE_RESTART, COMPLETED),
                step("check#1", Stage.ENDED_BEFORE_RESTART, FAILED));

        assertThat(ruleAndStatusOf(journal.arriveAt("load"))).containsExactly(RESTART, COMPLETED);
        assertThat(ruleAndStatusOf(journal.arriveAt("check"))).containsExactly(RESTART, FAILED);
    }

    @Test
    void afterARestartOnlyTheLastFailureOfALoopStartsAgain() {
        Journal journal = journal(
                step("load#1", Stage.ENDED_BEFORE_RESTART, FAILED),
                step("mend#1", Stage.ENDED_BEFORE_RESTART, COMPLETED),
                step("load#2", Stage.ENDED_BEFORE_RESTART, FAILED));

        assertThat(ruleAndStatusOf(journal.arriveAt("load"))).containsExactly(PASS_OVER, FAILED);
        assertThat(ruleAndStatusOf(journal.arriveAt("mend"))).containsExactly(PASS_OVER, COMPLETED);
        assertThat(ruleAndStatusOf(journal.arriveAt("load"))).containsExactly(RESTART, FAILED);
    }

    @Test
    void aDeciderIsAskedOnlyAtAVisitThatHasNoAnswer() {
        Journal journal = journal(new Decision("more", "more#1", "AGAIN"));

        assertThat(decide(journal, "more", "DONE")).isEqualTo("AGAIN");
        assertThat(decide(journal, "more", "DONE")).isEqualTo("DONE");
        assertThat(stored).containsExactly(new Decision("more", "more#2", "DONE"));
    }

    @Test
    void anAnswerThatCannotBeStoredDoesNotReachTheFlow() {
        Journal journal = journal();

        assertThatThrownBy(() -> journal.decide("more", () -> FlowExecutionStatus.COMPLETED, decision -> {
                    throw new IllegalStateException("replaced");
                }))
                .hasMessage("replaced");
        assertThat(journal.decisionsToAskAgain()).isEmpty();
    }

    @Test
    void aRestartAsksEveryDeciderAgainExceptWhereItsAnswerLedALoopOn() {
        Journal journal = journal();
        decide(journal, "route", "LEFT");
        journal.begin("load");
        decide(journal, "more", "AGAIN");
        journal.begin("load");
        decide(journal, "more", "FAILED");

        assertThat(journal.decisionsToAskAgain()).containsExactly("route#1", "more#2");
    }

    @Test
    void visitsWhoseEnclosingStepIsUnknownAreFoundInOrderAndKeepTheirKeys() {
        Journal journal = journal(
                visit("round", "round#1", Stage.ENDED, COMPLETED),
                visit("load", "?/load#1", Stage.ENDED, COMPLETED),
                visit("round", "?/round#2", Stage.INTERRUPTED, FAILED),
                visit("load", "?/load#2", Stage.INTERRUPTED, FAILED));

        assertThat(journal.arriveAt("round").execution().getId()).isEqualTo(1);
        assertThat(journal.arriveAt("round").execution().getId()).isEqualTo(3);
        assertThat(journal.begin("round")).isEqualTo("?/round#2");
        assertThat(inside(job, "?/round#2", () -> journal.begin("load"))).isEqualTo("?/load#2");
        assertThat(journal.arriveAt("round")).isNull();
        assertThat(inside(job, journal.begin("round"), () -> journal.begin("load")))
                .isEqualTo("round#3/load#1");
    }

    private Journal journal(Visit... earlier) {
        return new Journal(job, List.of(earlier));
    }

    private String decide(Journal journal, String decider, String answer) {
        return journal.decide(decider, () -> new FlowExecutionStatus(answer), stored::add)
                .getName();
    }

    private static List<Object> ruleAndStatusOf(EarlierVisit visit) {
        return List.of(visit.rule(), visit.execution().getStatus());
    }

    private StepVisit step(String key, Stage stage, BatchStatus status) {
        return visit(key.substring(0, key.indexOf('#')), key, stage, status);
    }

    private StepVisit visit(String name, String key, Stage stage, BatchStatus status) {
        StepExecution execution = new StepExecution(++lastId, name, storedJob(1));
        execution.setStatus(status);
        return new StepVisit(name, key, stage, () -> execution);
    }

    private static String inside(FencedJobExecution owner, String visit, Supplier<String> work) {
        StepSynchronizationManager.register(new FencedStepExecution(100, "enclosing", owner, visit));
        try {
            return work.get();
        } finally {
            StepSynchronizationManager.close();
        }
    }

    private static JobExecution storedJob(long id) {
        JobExecution execution = new JobExecution(id, new JobInstance(1, "job"), new JobParameters());
        execution.setVersion(0);
        return execution;
    }

    /** Its store has an identity, wants no stop, and refuses every other call. */
    private static FencedJobExecution fencedJob() {
        Object store = Proxy.newProxyInstance(
                JournalTest.class.getClassLoader(),
                new Class<?>[] {StepOwner.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "wantsStop" -> false;
                    default -> throw new UnsupportedOperationException(method.getName());
                });
        return new FencedJobExecution(storedJob(2), (StepOwner) store);
    }
}
