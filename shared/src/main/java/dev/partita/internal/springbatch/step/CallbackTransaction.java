package dev.partita.internal.springbatch.step;

import dev.partita.internal.writes.WriteGuard;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Calls listeners, and callbacks like them, in a fenced transaction. If they write, that commits with a checkpoint which says that they have run.
 * When an interruption has them called again, they still run, to take or release what they hold in memory, but that
 * transaction is rolled back.
 */
record CallbackTransaction(FencedStepExecution execution, StepTransactions transactions, StepObserver observer) {

    /** @param subject such as "A listener" */
    static CallbackTransaction ofJob(
            StepServices services, FencedJobExecution job, String subject, StepObserver observer) {
        String name = job.getJobInstance().getJobName();
        FencedStepExecution execution = FencedStepExecution.standingFor(job);
        StepTransactions transactions = new StepTransactions(
                services,
                execution,
                services.rules().ofListenersOfJob(name),
                new WriteGuard.Owner(subject + " of job '" + name + "'", "partita.jobs." + name),
                StepDatabase.none(),
                services.dataSources().ofBeansAnd(List.of()));
        return new CallbackTransaction(execution, transactions, observer);
    }

    /** Runs around the commit, so that the checkpoint holds what it should. */
    interface Marks {

        /** Puts the marks, and returns what is to run after the commit, whether or not that succeeds. */
        Runnable put();
    }

    /** @param counts is asked after the call whether its writes are to commit */
    void call(Runnable listeners, BooleanSupplier counts, Marks marks) {
        boolean inTransaction = transactions.beginListeners(false);
        boolean commits;
        try {
            listeners.run();
            commits = inTransaction && counts.getAsBoolean();
        } catch (RuntimeException | Error e) {
            transactions.rollBackAfter(e);
            throw e;
        }
        if (!commits) {
            transactions.rollBack();
        } else if (transactions.mayHaveWritten()) {
            commit(marks);
        } else {
            transactions.commit(null);
        }
    }

    void callAndRollBack(Runnable listeners) {
        transactions.beginListeners(true);
        try {
            listeners.run();
        } catch (RuntimeException | Error e) {
            transactions.rollBackAfter(e);
            throw e;
        }
        transactions.rollBack();
    }

    private void commit(Marks marks) {
        Runnable afterwards = () -> {};
        try {
            observer.reached(execution, StepObserver.Point.BEFORE_CALLBACK_COMMIT);
            afterwards = marks.put();
            transactions.commit(() -> execution.owner().checkpoint(execution));
        } catch (RuntimeException | Error e) {
            transactions.rollBackAfter(e);
            throw e;
        } finally {
            afterwards.run();
        }
        observer.reached(execution, StepObserver.Point.AFTER_CALLBACK_COMMIT);
    }
}
