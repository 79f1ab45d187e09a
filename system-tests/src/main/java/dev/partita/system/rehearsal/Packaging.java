package dev.partita.system.rehearsal;

import dev.partita.testkit.Node;
import java.nio.file.Path;

/** The form in which a node gets Partita and the rehearsal jobs. The working directory must be this module's. */
public interface Packaging {

    /** As users run them: the -exec jars, with the jobs on their loader path. */
    Packaging EXEC_JARS = execJarsOf(Path.of(".."));

    /** @param role {@code manager} or {@code worker} */
    Node.Builder node(String name, String role);

    /** The -exec jars of any built checkout, with this checkout's jobs. */
    static Packaging execJarsOf(Path checkout) {
        return (name, role) -> Node.of(name, execJar(checkout, role)).jvmOption("-Dloader.path=" + jobs());
    }

    static Path execJar(String role) {
        return execJar(Path.of(".."), role);
    }

    private static Path execJar(Path checkout, String role) {
        return checkout.resolve(Path.of(role + "-app", "target", "partita-%s-exec.jar".formatted(role)))
                .toAbsolutePath()
                .normalize();
    }

    static Path jobs() {
        return Path.of("target", "classes").toAbsolutePath();
    }
}
