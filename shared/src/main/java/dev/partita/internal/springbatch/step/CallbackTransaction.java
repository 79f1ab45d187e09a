package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.step.StepOwner.Progress;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Calls a listener, a decider, a partitioner or an aggregator in a fenced transaction. If that writes, its writes commit with
 * a checkpoint which says that it has run. When an interruption has a listener called again, it still runs, to take or
 * release what it holds in memory, but that transaction is rolled back.
 */
record CallbackTransaction(StepTransactions transactions) {

    /** @param putMarks notes in the context that the callback has run; it is called only if that has written */
    void call(Runnable callback, Runnable putMarks) {
        call(callback, () -> true, () -> {
            putMarks.run();
            return Progress.of(transactions.execution);
        });
    }

    /**
     * @param counts is asked after the call whether its writes are to commit
     * @param progress gives what the checkpoint is to say
     */
    void call(Runnable callback, BooleanSupplier counts, Supplier<Progress> progress) {
        boolean inTransaction = transactions.beginCallback(false);
        try {
            callback.run();
            if (!inTransaction || !counts.getAsBoolean()) {
                transactions.rollBack();
            } else if (transactions.mayHaveWritten()) {
                transactions.reached(StepObserver.Point.BEFORE_CALLBACK_COMMIT);
                transactions.commit(progress.get());
                transactions.reached(StepObserver.Point.AFTER_CALLBACK_COMMIT);
            } else {
                transactions.commit(null);
            }
        } catch (RuntimeException | Error e) {
            transactions.rollBackAfter(e);
            throw e;
        }
    }

    /** Returns the callback's answer. If that has written, it commits with the marks that are made of the answer. */
    <T> T ask(Supplier<T> callback, Consumer<T> putMarks) {
        AtomicReference<T> answer = new AtomicReference<>();
        call(() -> answer.set(callback.get()), () -> putMarks.accept(requireNonNull(answer.get())));
        return requireNonNull(answer.get());
    }

    void callAndRollBack(Runnable callback) {
        transactions.beginCallback(true);
        try {
            callback.run();
        } catch (RuntimeException | Error e) {
            transactions.rollBackAfter(e);
            throw e;
        }
        transactions.rollBack();
    }
}
