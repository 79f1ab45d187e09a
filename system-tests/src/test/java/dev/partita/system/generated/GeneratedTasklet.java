package dev.partita.system.generated;

import dev.partita.system.generated.Place.Point;
import dev.partita.system.generated.Work.LastTurn;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** The tasklet of {@link Work.Turns}, {@link Work.Report} and {@link Work.Advance}. */
record GeneratedTasklet(StepCode code) implements Tasklet {

    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) {
        code.arriveAt(Point.TASKLET_BEFORE_INSERT);
        JobExecution job = contribution.getStepExecution().getJobExecution();
        Work work = code.spec().work();
        RepeatStatus status = RepeatStatus.FINISHED;
        if (work instanceof Work.Report report) {
            report.keys()
                    .forEach(key ->
                            code.insert(key + "=" + job.getExecutionContext().get(key)));
        } else if (work instanceof Work.Advance advance) {
            advance(advance.loop(), job);
        } else {
            status = takeTurn((Work.Turns) work, contribution);
        }
        code.arriveAt(Point.TASKLET_AFTER_INSERT);
        return status;
    }

    private void advance(Node.Loop loop, JobExecution job) {
        if (loop.roundIn() == Node.Store.TABLE) {
            code.insert("round done");
        } else {
            code.scope().addOneInJobContext(loop.name(), job);
        }
    }

    private RepeatStatus takeTurn(Work.Turns work, StepContribution contribution) {
        ExecutionContext context = contribution.getStepExecution().getExecutionContext();
        int turn = code.cursorIn(context) + 1;
        boolean last = turn >= work.turns();
        code.insert("turn " + turn);
        contribution.incrementWriteCount(1);
        if (last && work.lastTurn() == LastTurn.FAILS) {
            code.failInFirstPartition();
        } else if (last && work.lastTurn() == LastTurn.FINISHES_AS_NOTED) {
            contribution.setExitStatus(new ExitStatus(StepSpec.NOTED));
        }
        code.saveCursor(context, turn);
        return RepeatStatus.continueIf(!last);
    }
}
