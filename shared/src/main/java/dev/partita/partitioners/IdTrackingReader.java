package dev.partita.partitioners;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.NonTransientResourceException;
import org.springframework.beans.factory.InitializingBean;

/** Adds the last id that a reader has given to its checkpoints. */
final class IdTrackingReader<T> implements ItemStreamReader<T>, InitializingBean {

    static final String LAST_ID = "range.lastId";

    private final ItemStreamReader<T> delegate;
    private final ToLongFunction<? super T> id;

    private @Nullable Long last;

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
        delegate.open(context);
    }

    @Override
    public @Nullable T read() throws Exception {
        T item = delegate.read();
        if (item != null) {
            long next = id.applyAsLong(item);
            if (last != null && next < last) {
                throw new NonTransientResourceException(
                        "The reader gave id %d after id %d. A range that may be split must be read in order of id."
                                .formatted(next, last));
            }
            last = next;
        }
        return item;
    }

    @Override
    public void update(ExecutionContext context) {
        delegate.update(context);
        context.put(LAST_ID, last);
    }

    @Override
    public void close() {
        delegate.close();
    }
}
