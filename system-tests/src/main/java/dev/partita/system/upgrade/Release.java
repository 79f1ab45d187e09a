package dev.partita.system.upgrade;

import dev.partita.system.rehearsal.Packaging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Option;

/** The options that say where the released jars come from. */
final class Release implements AutoCloseable {

    @Option(
            names = "--commit",
            description = "The released commit, which is built from git history (${DEFAULT-VALUE}).")
    String commit = "e1c6f4d";

    @Option(names = "--checkout", paramLabel = "DIR", description = "A built checkout of the release, to use instead.")
    @Nullable
    Path checkout;

    private @Nullable Path temporary;

    /** Builds the jars, unless a checkout is given. */
    Packaging jars() throws IOException, InterruptedException {
        if (checkout != null) {
            return Packaging.execJarsOf(checkout);
        }
        temporary = Files.createTempDirectory("partita-release");
        System.out.printf("Building %s in %s%n", commit, temporary);
        run(Path.of(".."), "git", "clone", "--quiet", "--no-checkout", ".", temporary.toString());
        run(temporary, "git", "checkout", "--quiet", "--detach", commit);
        run(temporary, "mvn", "-B", "-q", "-DskipTests", "package", "-pl", "manager-app,worker-app", "-am");
        return Packaging.execJarsOf(temporary);
    }

    private void run(Path dir, String... command) throws IOException, InterruptedException {
        int status = new ProcessBuilder(command)
                .directory(dir.toFile())
                .inheritIO()
                .start()
                .waitFor();
        if (status != 0) {
            throw new IllegalStateException(
                    "`%s` exited with %d. Fetch the history that has %s, or name a built checkout with --checkout."
                            .formatted(String.join(" ", command), status, commit));
        }
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(temporary);
    }
}
