package dev.partita.internal.background;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapTest {

    /** Fills its heap, and catches the errors itself. The exit status is 0 if the heap was judged rightly at each stage. */
    static final class Filler {

        private static Object[] ballast;

        public static void main(String[] arguments) {
            boolean fullAtFirst = Heap.staysFullFor(-1);
            for (int length = 1 << 16; length > 0; length /= 4) {
                try {
                    while (true) {
                        Object[] piece = new Object[length];
                        piece[0] = ballast;
                        ballast = piece;
                    }
                } catch (OutOfMemoryError expected) {
                    // Smaller pieces may still fit.
                }
            }
            boolean full = Heap.staysFullFor(-1);
            ballast = null;
            System.exit(!fullAtFirst && full && !Heap.staysFullFor(-1) && !Heap.hasRunOut() ? 0 : 3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void aFullHeapIsNoticedAlthoughNoThreadOfTheNodeHasFailed(String collector) throws Exception {
        Process filler = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        collector,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Filler.class.getName())
                .start();
        try {
            assertThat(filler.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(filler.exitValue()).isZero();
        } finally {
            filler.destroyForcibly();
        }
    }
}
