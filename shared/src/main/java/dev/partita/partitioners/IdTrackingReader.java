package dev.partita.partitioners;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.beans.factory.InitializingBean;

/** Adds the last id that a reader has given to its checkpoints. */
final class IdTrackingReader<T> implements ItemStreamReader<T>, InitializingBean {

    static final String LAST_ID = "range.lastId";

    private final ItemStreamReader<T> delegate;
    private final ToLongFunction<? super T> id;

    private @Nullable Long last;
    private boolean hasRead;
    private boolean savesPosition;
    private @Nullable String disorder;

    IdTrackingReader(ItemStreamReader<T> delegate, ToLongFunction<? super T> id) {
        this.delegate = delegate;
        this.id = id;
    }

    @Override
    public void afterPropertiesSet() throws Exception {
        if (delegate instanceof InitializingBean notABeanItself) {
            notABeanItself.afterPropertiesSet();
        }
    }

    @Override
    public void open(ExecutionContext context) {
        last = (Long) context.get(LAST_ID);
        hasRead = false;
        disorder = null;
        delegate.open(context);
    }

    @Override
    public @Nullable T read() throws Exception {
        T item = delegate.read();
        if (item != null) {
            long next = id.applyAsLong(item);
            if (last != null && next <= last && disorder == null) {
                disorder =
                        "The reader gave id %d after id %d. A range that may be split must give each id once, in rising order."
                                .formatted(next, last);
            }
            last = next;
            hasRead = true;
        }
        return item;
    }

    /** It throws here, because a step might skip what {@link #read} throws. */
    @Override
    public void update(ExecutionContext context) {
        if (disorder != null) {
            throw new ItemStreamException(disorder);
        }
        ExecutionContext before = savesPosition || !hasRead ? null : new ExecutionContext(context);
        delegate.update(context);
        if (before != null && before.equals(context)) {
            throw new ItemStreamException(
                    "A range that may be split needs a reader that saves its position, and this one does not");
        }
        savesPosition = hasRead;
        context.put(LAST_ID, last);
    }

    @Override
    public void close() {
        delegate.close();
    }
}
