package dev.partita.internal.objects;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WeakIdentityMapTest {

    private final WeakIdentityMap<String> map = new WeakIdentityMap<>();

    @Test
    void equalObjectsHaveTheirOwnValues() {
        List<Integer> one = new ArrayList<>();
        List<Integer> other = new ArrayList<>();

        map.put(one, "one");

        assertThat(map.put(other, "other")).isNull();
        assertThat(map.get(one)).isEqualTo("one");
    }

    @Test
    void anObjectKeepsItsValueWhenItsHashCodeChanges() {
        List<Integer> queue = new ArrayList<>(List.of(1, 2));
        map.put(queue, "kept");

        queue.clear();

        assertThat(map.get(queue)).isEqualTo("kept");
    }
}
