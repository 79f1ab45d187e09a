package dev.partita.system.rehearsal;

import dev.partita.testkit.Node;
import java.nio.file.Path;

/** The form in which a node gets Partita and the rehearsal jobs. The working directory must be this module's. */
public interface Packaging {

    /** As users run them: the -exec jars, with the jobs on their loader path. */
    Packaging EXEC_JARS = (name, role) -> Node.of(name, execJar(role)).jvmOption("-Dloader.path=" + jobs());

    /** @param role {@code manager} or {@code worker} */
    Node.Builder node(String name, String role);

    static Path execJar(String role) {
        return Path.of("..", role + "-app", "target", "partita-%s-exec.jar".formatted(role))
                .toAbsolutePath()
                .normalize();
    }

    static Path jobs() {
        return Path.of("target", "classes").toAbsolutePath();
    }
}
