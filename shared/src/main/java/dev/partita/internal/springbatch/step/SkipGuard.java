package dev.partita.internal.springbatch.step;

import org.springframework.batch.core.listener.SkipListener;

/** Tells the step's progress why each item is skipped, before the transaction that commits the skip. */
final class SkipGuard implements SkipListener<Object, Object> {

    @Override
    public void onSkipInRead(Throwable cause) {
        note(cause);
    }

    @Override
    public void onSkipInProcess(Object item, Throwable cause) {
        note(cause);
    }

    @Override
    public void onSkipInWrite(Object item, Throwable cause) {
        note(cause);
    }

    private static void note(Throwable cause) {
        StepProgress progress = StepProgress.current();
        if (progress != null) {
            progress.noteSkip(cause);
        }
    }
}
