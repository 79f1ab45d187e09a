package dev.partita.jakarta.internal.run;

import jakarta.batch.api.Batchlet;
import jakarta.batch.runtime.context.StepContext;
import org.springframework.batch.core.step.StepContribution;

/** Runs a batchlet in one transaction. */
record BatchletWork(Batchlet batchlet, StepContext context) implements Work {

    @Override
    public boolean advance(StepContribution contribution) throws Exception {
        String returned = batchlet.process();
        if (context.getExitStatus() == null) {
            context.setExitStatus(returned);
        }
        return true;
    }

    @Override
    public void stop() throws Exception {
        batchlet.stop();
    }
}
