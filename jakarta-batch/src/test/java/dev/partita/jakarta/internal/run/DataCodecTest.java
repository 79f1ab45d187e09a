package dev.partita.jakarta.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class DataCodecTest {

    private record Cursor(int row, LocalDate day) implements Serializable {}

    private static final Cursor CURSOR = new Cursor(3, LocalDate.of(2026, 1, 31));

    private final DataCodec strict = codec(Set.of(), List.of());

    @Test
    void aClassIsAllowedByTheArtifactsPackageOrByAPattern() {
        for (DataCodec codec : List.of(
                codec(Set.of(getClass().getPackageName()), List.of()), codec(Set.of(), List.of("dev.partita.**")))) {
            assertThat(codec.read(codec.write(new Cursor[] {CURSOR}, "it"), "it"))
                    .isEqualTo(new Cursor[] {CURSOR});
        }
    }

    @Test
    void anyOtherClassIsRefusedWhenItIsReadAndAlreadyWhenItIsWritten() {
        ArrayList<Cursor> nested = new ArrayList<>(List.of(CURSOR));
        String stored = codec(Set.of(), List.of(Cursor.class.getName())).write(nested, "it");

        assertThatThrownBy(() -> strict.read(stored, "the checkpoint"))
                .hasMessageContainingAll("the checkpoint", Cursor.class.getName(), "allowed-classes");
        assertThatThrownBy(() -> strict.write(nested, "the checkpoint")).hasMessageContaining(Cursor.class.getName());
    }

    @Test
    void dataPastTheLimitIsRefused() {
        assertThatThrownBy(() -> strict.write(new byte[1_000], "it")).hasMessageContaining("max-data-size (1024)");
    }

    private static DataCodec codec(Set<String> packages, List<String> patterns) {
        return new DataCodec(packages, patterns, DataSize.ofKilobytes(1), DataCodecTest.class.getClassLoader());
    }
}
