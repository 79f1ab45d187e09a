package dev.partita.jakarta.internal.run;

import jakarta.batch.operations.BatchRuntimeException;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.util.function.ThrowingSupplier;

/** Calls artifacts, whose methods throw checked exceptions, from Spring Batch's callbacks, which may not. */
final class Calls {

    interface Call {
        void run() throws Exception;
    }

    private Calls() {}

    static <T> T get(ThrowingSupplier<T> call) {
        return call.get((message, cause) -> new BatchRuntimeException(cause));
    }

    static void run(Call call) {
        get(() -> {
            call.run();
            return call;
        });
    }

    /** Fails the step if the call throws. Spring Batch only logs what is thrown while a step is ending. */
    static boolean orFail(StepExecution step, Call call) {
        try {
            call.run();
            return true;
        } catch (Exception | AssertionError | LinkageError e) {
            step.setStatus(BatchStatus.FAILED);
            step.addFailureException(e);
            return false;
        }
    }
}
