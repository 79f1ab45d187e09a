package dev.partita.testkit;

import dev.partita.internal.model.Claim;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepObserver.Point;

/**
 * A moment at which a node can be lost. It is the same in each run of a job, although the parameters differ.
 *
 * @param step the name of the step, or of the job for its listeners
 * @param partition its number in its plan, since its name may come from the parameters; 0 on the manager
 * @param occurrence which time the step comes to that point, from 1
 */
record LossPoint(String step, long partition, Point point, int occurrence) {

    static LossPoint first(FencedStepExecution execution, Point point) {
        if (execution instanceof Claim.Holder holder) {
            Claim claim = holder.claim();
            long id = claim.key().partition();
            String step = execution.visit() == null ? claim.step() : claim.step() + "/" + execution.getStepName();
            return new LossPoint(step, id - PartitionIds.of(PartitionIds.planOf(id), 0), point, 1);
        }
        return new LossPoint(execution.getStepName(), 0, point, 1);
    }

    LossPoint at(int time) {
        return new LossPoint(step, partition, point, time);
    }

    String describeIn(FencedStepExecution execution) {
        String where = execution instanceof Claim.Holder holder
                ? "the worker of partition '%s' is lost in step '%s'"
                        .formatted(holder.claim().name(), step)
                : execution.standsForJob()
                        ? "the manager is lost in %s of job '%s'"
                                .formatted(callbackOf((FencedJobExecution) execution.getJobExecution()), step)
                        : "the manager is lost in step '%s'".formatted(step);
        String time = occurrence == 1 ? "" : " (time %d)".formatted(occurrence);
        return where + ", "
                + switch (point) {
                    case BEFORE_PLAN -> "after the partitioner and before its plan is stored" + time;
                    case BEFORE_TRANSACTION -> "before transaction %d begins".formatted(occurrence);
                    case BEFORE_COMMIT -> "just before commit " + occurrence;
                    case AFTER_COMMIT -> "just after commit " + occurrence;
                    case BEFORE_CALLBACK_COMMIT -> "just before the writes of its listeners or callbacks commit" + time;
                    case AFTER_CALLBACK_COMMIT -> "just after the writes of its listeners or callbacks commit" + time;
                    case BEFORE_END -> "after its work and before afterStep" + time;
                    case AFTER_END -> "after afterStep and close, and before its end is stored" + time;
                    case AFTER_JOB_LISTENERS -> "once the listeners have returned";
                };
    }

    private static String callbackOf(FencedJobExecution job) {
        return !job.isInListeners() ? "a decider" : job.getEndTime() == null ? "beforeJob" : "afterJob";
    }
}
