package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Reject.Phase;
import dev.partita.internal.model.Skip;
import dev.partita.internal.writes.WriteGuard;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.springframework.batch.core.listener.ItemProcessListener;
import org.springframework.batch.core.listener.ItemReadListener;
import org.springframework.batch.core.listener.ItemWriteListener;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.core.listener.StepListener;
import org.springframework.batch.core.step.item.SimpleChunkProcessor;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.core.Ordered;

/**
 * Partita's listeners in a step of the deprecated builder. They let its error listeners write outside its transaction:
 * Spring Batch calls those in reverse order, so one of these is called before them all, and the other after them. They also
 * note its skips, and keep it from committing that of an item that is not at fault.
 */
abstract class ChunkTaskletListener
        implements ItemReadListener<Object>,
                ItemProcessListener<Object, Object>,
                ItemWriteListener<Object>,
                SkipListener<Object, Object> {

    private static final class Opening extends ChunkTaskletListener {}

    private static final class Closing extends ChunkTaskletListener implements Ordered {

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }

    private static final List<StepListener> BOTH = List.of(new Opening(), new Closing());
    private static final Set<Object> INSTALLED = Collections.newSetFromMap(new WeakHashMap<>());

    /** Only once, because a processor's list of listeners must not change while a thread is calling them. */
    @SuppressWarnings("removal")
    static synchronized void installIn(SimpleChunkProcessor<?, ?> processor) {
        if (INSTALLED.add(processor)) {
            installBy(processor::registerListener);
        }
    }

    /** Call it after the application's listeners have been registered. */
    static void installBy(Consumer<StepListener> register) {
        BOTH.forEach(register);
    }

    @Override
    public void onReadError(Exception failure) {
        WriteGuard.allowWrites(this instanceof Opening);
    }

    @Override
    public void onProcessError(Object item, Exception failure) {
        onReadError(failure);
    }

    @Override
    public void onWriteError(Exception failure, Chunk<?> items) {
        onReadError(failure);
    }

    @Override
    public void onSkipInRead(Throwable cause) {
        note(new Skip(Phase.READ, null, cause));
    }

    @Override
    public void onSkipInProcess(Object item, Throwable cause) {
        note(new Skip(Phase.PROCESS, item, cause));
    }

    /** It is given the processor's output. {@link ChunkTaskletParts} finds the item that was read. */
    @Override
    public void onSkipInWrite(Object item, Throwable cause) {
        note(new Skip(Phase.WRITE, null, cause));
    }

    private void note(Skip skip) {
        StepTransactions transactions = StepTransactions.current();
        if (transactions != null && this instanceof Opening) {
            if (skip.phase() != Phase.READ) {
                transactions.refuseCommitIfFatal(skip.cause());
            }
            transactions.skips.add(skip);
        }
    }
}
