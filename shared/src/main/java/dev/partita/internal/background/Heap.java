package dev.partita.internal.background;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/** Notices that the JVM's heap has run out, and tells whether it is still full. Noticing takes no memory. */
public final class Heap {

    private static final int MAX_CAUSES = 50;
    private static final int MAX_PROBE = 64 << 20;
    private static final int PROBE =
            (int) Math.min(MAX_PROBE, Runtime.getRuntime().maxMemory() / 16);

    /** Resolved in advance, because to load a class takes memory. */
    private static final Class<?> OUT_OF_MEMORY = OutOfMemoryError.class;

    /** Half is freed when the heap runs out, so that the node can look at it, and half when the node gives up its work. */
    private static final byte[] @Nullable [] reserves = {new byte[PROBE / 8], new byte[PROBE / 8]};

    @SuppressWarnings("UnusedVariable") // Without it, the compiler could leave the allocation out.
    private static volatile byte @Nullable [] probe;

    /** The JVM clears it before it throws an OutOfMemoryError, whichever thread gets that and whoever catches it. */
    private static volatile SoftReference<Object> sentinel = new SoftReference<>(new Object());

    private static volatile boolean ranOut;
    private static volatile long ranOutAt = System.nanoTime();

    private Heap() {}

    /** Tells whether the failure comes from a lack of memory, and remembers that. */
    public static boolean note(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            if (OUT_OF_MEMORY.isInstance(cause)) {
                noteRunningOut();
                return true;
            }
        }
        return false;
    }

    private static void noteRunningOut() {
        ranOutAt = ranOut ? ranOutAt : System.nanoTime();
        ranOut = true;
        reserves[0] = null;
    }

    /** Tells whether the heap has run out, and no room has been found since. A node takes no new work meanwhile. */
    public static boolean hasRunOut() {
        return ranOut;
    }

    /** If the heap has run out, looks for room. Tells whether it has found none for so many nanoseconds. */
    public static boolean staysFullFor(long nanos) {
        if (sentinel.get() == null) {
            noteRunningOut();
        }
        try {
            if (ranOut) {
                probe = new byte[PROBE];
                probe = null;
                reserves[0] = new byte[PROBE / 8];
                sentinel = new SoftReference<>(new Object());
                ranOut = false;
            }
            return false;
        } catch (Throwable stillFull) {
            return System.nanoTime() - ranOutAt > nanos;
        }
    }

    /** Frees the last memory that was set aside, so that a node can still give up its work and say so. */
    public static void releaseReserve() {
        reserves[1] = null;
    }
}
