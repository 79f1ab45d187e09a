package dev.partita.system.rehearsal;

import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Named points in a job at which a test can hold it or break it. A gate is a file, so it works across processes, and
 * while the database is down.
 */
public record Gates(Path dir) {

    public enum Action {
        /** The first to arrive waits until the gate is opened, deaf to interrupts. */
        HOLD,
        THROW_ONCE,
        THROW_ALWAYS,
        HALT_ALWAYS
    }

    public final class Gate {

        private final Path armed;
        private final Path taken;
        private final Path arrivals;

        private Gate(String name) {
            armed = dir.resolve(name);
            taken = dir.resolve(name + ".taken");
            arrivals = dir.resolve(name + ".arrivals");
        }

        /** Returns the names of the nodes that have met the armed gate, in order. */
        public List<String> arrivals() {
            return io(() -> Files.exists(arrivals) ? Files.readAllLines(arrivals) : List.of());
        }

        /** Returns the name of the first node to arrive. */
        public String awaitArrival() {
            return await("an arrival at " + armed.getFileName())
                    .atMost(Duration.ofSeconds(60))
                    .until(this::arrivals, names -> !names.isEmpty())
                    .get(0);
        }

        public void open() {
            io(() -> Files.deleteIfExists(armed));
            io(() -> Files.deleteIfExists(taken));
        }
    }

    public Gate arm(String tag, String point, Action action) {
        Gate gate = new Gate(tag + "." + point);
        io(() -> Files.move(Files.writeString(dir.resolve(UUID.randomUUID().toString()), action.name()), gate.armed));
        return gate;
    }

    public void pass(String tag, String point, String node) {
        Gate gate = new Gate(tag + "." + point);
        if (!gate.armed.toFile().exists()) {
            return;
        }
        Action action = Action.valueOf(io(() -> Files.readString(gate.armed)));
        if (action == Action.HOLD || action == Action.THROW_ONCE) {
            io(() -> Files.move(gate.armed, gate.taken));
        }
        io(() -> Files.writeString(gate.arrivals, node + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        switch (action) {
            case HOLD -> {
                while (gate.taken.toFile().exists()) {
                    Thread.interrupted();
                    LockSupport.parkNanos(2_000_000);
                }
                Thread.interrupted();
            }
            case THROW_ONCE, THROW_ALWAYS -> throw new IllegalStateException("Broken at " + point);
            case HALT_ALWAYS -> Runtime.getRuntime().halt(1);
        }
    }

    private static <T> T io(ThrowingSupplier<T> action) {
        return action.get();
    }
}
