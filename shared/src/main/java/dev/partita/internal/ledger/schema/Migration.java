package dev.partita.internal.ledger.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/**
 * One of Flyway's scripts.
 *
 * @param folder where it lies on the class path
 * @param file its name, such as {@code V1__ledger.sql}
 */
record Migration(String folder, String file) {

    Migration {
        if (!file.matches("V[1-9]\\d*__\\w+\\.sql")) {
            throw new IllegalArgumentException(
                    "The migration %s must have a name such as V2__some_words.sql".formatted(file));
        }
    }

    /** Finds the scripts in a folder of the class path, and returns them oldest first. */
    static List<Migration> allIn(String folder) {
        var classPath = new PathMatchingResourcePatternResolver(Migration.class.getClassLoader());
        try {
            return Stream.of(classPath.getResources("classpath:" + folder + "/*.sql"))
                    .map(script -> new Migration(folder, requireNonNull(script.getFilename())))
                    .sorted(Comparator.comparingInt(Migration::version))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot list the migrations in " + folder, e);
        }
    }

    int version() {
        return Integer.parseInt(file.substring(1, file.indexOf("__")));
    }

    /** Returns its SQL, and the row that Flyway would add to the history. */
    String toSql(String tablePrefix) {
        String text = SchemaScript.resource(folder + "/" + file);
        return """
                %s
                -- Version %d, as Flyway records it.
                insert into %s
                select coalesce(max(installed_rank), 0) + 1, '%2$d', '%s', 'SQL', '%s', %d, current_user, now(), 0, true
                from %3$s;
                """.formatted(
                        text.replace("${prefix}", tablePrefix),
                        version(),
                        SchemaScript.HISTORY,
                        description(),
                        file,
                        checksumOf(text));
    }

    private String description() {
        return file.substring(file.indexOf("__") + 2, file.lastIndexOf('.')).replace('_', ' ');
    }

    // Computes the checksum as Flyway does, so that Flyway accepts the history row. Flyway's own calculator is not
    // public API, and the command line, which prints this SQL, has no Flyway on its class path.
    private static int checksumOf(String text) {
        CRC32 sum = new CRC32();
        text.lines().forEach(line -> sum.update(line.getBytes(UTF_8)));
        return (int) sum.getValue();
    }
}
