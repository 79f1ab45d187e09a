package dev.partita.internal.node;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.background.Heap;
import dev.partita.internal.model.Trouble;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationContext;

/**
 * Which of this node's duties keep failing, and whether the node has broken down: it has lost a thread of its own, or its
 * heap has stayed full for a lease. What it has in memory cannot be trusted after that, so only a restart mends it.
 */
public final class NodeCondition implements BackgroundLoop.Owner, SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(NodeCondition.class);
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final String NOTICE = "This node has broken down, and gives up its work. Restart it.";

    private final ApplicationContext application;
    private final long leaseNanos;

    /** It has a thread of its own, because on a full heap each allocation of any other duty waits for a collection. */
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "breakdown check", this::check);

    // Made in advance, because there may be no memory for them later.
    private final PrintStream errors = System.err;
    private final byte[] notice = (NOTICE + System.lineSeparator()).getBytes(StandardCharsets.US_ASCII);
    private final Throwable heapStaysFull = new OutOfMemoryError("The heap has stayed full");
    private final AvailabilityChangeEvent<LivenessState> broken =
            new AvailabilityChangeEvent<>(NOTICE, LivenessState.BROKEN);

    private volatile List<BackgroundLoop.Owner> owners = List.of();
    private volatile @Nullable Throwable breakdown;
    private boolean announced;

    public NodeCondition(ApplicationContext application, Duration lease) {
        this.application = application;
        this.leaseNanos = lease.toNanos();
        // Links the call that is needed without memory.
        errors.write(notice, 0, 0);
    }

    @Override
    public void afterSingletonsInstantiated() {
        owners = List.copyOf(
                application.getBeansOfType(BackgroundLoop.Owner.class).values());
    }

    public List<Trouble> troubles() {
        return owners.stream()
                .flatMap(owner -> owner.loops().stream().flatMap(loop -> loop.trouble(owner.runsNeedIt()).stream()))
                .toList();
    }

    /** Call it when a thread ends without having put its work in order. It takes no memory. */
    public void breakDown(Throwable cause) {
        Heap.releaseReserve();
        if (breakdown == null) {
            breakdown = cause;
            // A job that is still filling the heap takes the reserve too, and then no logger can say it.
            errors.write(notice, 0, notice.length);
        }
    }

    /** Returns why the node has broken down, or null if it has not. */
    public @Nullable Throwable breakdown() {
        return breakdown;
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of(loop);
    }

    /** It stops last, after the heartbeat. */
    @Override
    public int getPhase() {
        return -1;
    }

    private void check() {
        if (breakdown == null && Heap.staysFullFor(leaseNanos)) {
            breakDown(heapStaysFull);
        }
        Throwable cause = breakdown;
        if (cause != null && !announced) {
            application.publishEvent(broken);
            log.error(NOTICE, cause);
            announced = true;
        }
    }
}
