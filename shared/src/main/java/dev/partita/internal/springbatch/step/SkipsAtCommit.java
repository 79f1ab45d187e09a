package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.PrivateFields;
import org.springframework.batch.core.listener.CompositeSkipListener;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.core.step.item.ChunkOrientedStep;

/**
 * Calls a step's skip listeners in the transaction that commits the skip. A {@link ChunkOrientedStep} calls them at once,
 * in a transaction that a failed write has aborted or will roll back, which loses the rows that they write.
 */
final class SkipsAtCommit extends CompositeSkipListener<Object, Object> {

    private final CompositeSkipListener<Object, Object> listeners;

    private SkipsAtCommit(CompositeSkipListener<Object, Object> listeners) {
        this.listeners = listeners;
    }

    @SuppressWarnings("unchecked")
    static void installIn(ChunkOrientedStep<?, ?> step) {
        String field = "compositeSkipListener";
        PrivateFields.set(step, field, new SkipsAtCommit(PrivateFields.get(step, field, CompositeSkipListener.class)));
    }

    @Override
    public void register(SkipListener<? super Object, ? super Object> listener) {
        listeners.register(listener);
    }

    @Override
    public void onSkipInRead(Throwable cause) {
        atCommit(() -> listeners.onSkipInRead(cause));
    }

    @Override
    public void onSkipInProcess(Object item, Throwable cause) {
        atCommit(() -> listeners.onSkipInProcess(item, cause));
    }

    @Override
    public void onSkipInWrite(Object item, Throwable cause) {
        atCommit(() -> listeners.onSkipInWrite(item, cause));
    }

    private static void atCommit(Runnable call) {
        StepProgress progress = StepProgress.current();
        if (progress == null) {
            call.run();
        } else {
            progress.beforeNextCommit(call);
        }
    }
}
