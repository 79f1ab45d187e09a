package dev.partita.system.generated;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. Unlike {@link java.util.Random}, it gives unrelated first values for neighbouring seeds. */
final class Dice {

    private final SplittableRandom random;

    Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both bounds are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> T oneOf(T[] choices) {
        return oneOf(List.of(choices));
    }
}
