package dev.partita.internal.objects;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value for an object of the application's, for as long as that lives. Unlike a {@code WeakHashMap}, it does not ask
 * the object's {@code equals}, by which two may be one, or its {@code hashCode}, which may change.
 */
public final class WeakIdentityMap<V> {

    private static final class Key extends WeakReference<Object> {

        private final int hash;

        Key(Object object, ReferenceQueue<Object> collected) {
            super(object, collected);
            this.hash = System.identityHashCode(object);
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // A collected key is found only by itself.
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Key key && !refersTo(null) && refersTo(key.get()));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final Map<Reference<?>, V> values = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    public synchronized @Nullable V get(Object object) {
        return values.get(new Key(object, collected));
    }

    /** Returns the former value. */
    public synchronized @Nullable V put(Object object, V value) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            values.remove(gone);
        }
        return values.put(new Key(object, collected), value);
    }

    public synchronized void remove(Object object) {
        values.remove(new Key(object, collected));
    }
}
