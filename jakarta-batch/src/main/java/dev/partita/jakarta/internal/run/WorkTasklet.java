package dev.partita.jakarta.internal.run;

import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** Drives the current {@link WorkRun}. */
class WorkTasklet implements Tasklet {

    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws Exception {
        return StepRun.current(WorkRun.class).orElseThrow().advance(contribution);
    }

    /** For batchlets only. A chunk step stops between chunks, and being told would roll back its last one. */
    static final class Stoppable extends WorkTasklet implements StoppableTasklet {

        @Override
        @SuppressWarnings("removal")
        public void stop() {
            StepRun.current(WorkRun.class).ifPresent(WorkRun::stop);
        }
    }
}
