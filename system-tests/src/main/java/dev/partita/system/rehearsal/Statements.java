package dev.partita.system.rehearsal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.function.ThrowingFunction;

/** The output files of a run of {@code businessRehearsal}. */
public record Statements(Gates gates, String tag) {

    /** Returns the lines of each file by its name, and an empty list for anything else that is in their folder. */
    public Map<String, List<String>> found() {
        try (Stream<Path> files = Files.list(gates.dir().resolve(tag))) {
            return files.collect(Collectors.toMap(
                    file -> file.getFileName().toString(),
                    ThrowingFunction.of(file -> Files.isRegularFile(file) ? Files.readAllLines(file) : List.of())));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot list the statements of " + tag, e);
        }
    }

    /** Like {@link #found}, but with the files of a split partition's parts joined to its own, in order of their items. */
    public Map<String, List<String>> joined() {
        Map<String, List<String>> joined = new HashMap<>();
        found().forEach((name, lines) -> joined.merge(name.replaceFirst("~\\d+", ""), lines, Statements::join));
        return joined;
    }

    private static List<String> join(List<String> one, List<String> other) {
        return framed(Stream.of(one, other)
                .flatMap(lines -> lines.subList(1, lines.size() - 1).stream())
                .mapToInt(Integer::parseInt)
                .sorted());
    }

    private static List<String> framed(IntStream items) {
        return Stream.of(Stream.of("header"), items.mapToObj(Integer::toString), Stream.of("footer"))
                .flatMap(part -> part)
                .toList();
    }

    public static Map<String, List<String>> exact(int partitions, int items) {
        List<String> lines = framed(IntStream.range(0, items));
        return IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(number -> "p" + number + ".txt", number -> lines));
    }
}
