package dev.partita.system.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.springframework.core.io.ClassPathResource;

/** A signature is a set of lines, each a fact that users rely on. Today's must have every line of the release's. */
public final class ReleasedSignature {

    private ReleasedSignature() {}

    /** Also writes today's lines to {@code target/signatures}, from where the next release records them. */
    public static void check(String name, Collection<String> lines) {
        SortedSet<String> today = new TreeSet<>(lines);
        try {
            Path written = Files.write(
                    Files.createDirectories(Path.of("target", "signatures")).resolve(name + ".txt"), today);
            List<String> released = new ClassPathResource("released/" + name + ".txt")
                    .getContentAsString(UTF_8)
                    .lines()
                    .toList();

            assertThat(released).isNotEmpty();
            assertThat(released.stream().filter(line -> !today.contains(line)))
                    .as("Released, but removed or changed since. Restore each; today's lines are in %s", written)
                    .isEmpty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
