package dev.partita.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.rehearsal.ClassPathJar;
import dev.partita.system.rehearsal.Fleet;
import dev.partita.system.rehearsal.Packaging;
import dev.partita.testkit.Node;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The contents of the -exec jars on a flat class path, with an archive of their loaded classes. The tests start a
 * hundred nodes, and each starts in a third of the time.
 */
public final class UnpackedJars implements Packaging {

    private static final List<String> ROLES = List.of("manager", "worker");

    /** Of these, the nodes get what the generated jobs need. */
    private static final String TEST_CLASSES = "target/test-classes";

    /** For the business databases. */
    private static final List<Path> DRIVERS = Stream.of(org.mariadb.jdbc.Driver.class, com.mysql.cj.jdbc.Driver.class)
            .map(driver -> Path.of(URI.create(
                    driver.getProtectionDomain().getCodeSource().getLocation().toString())))
            .toList();

    private static UnpackedJars shared;

    private final Path dir = Services.workFolder("unpacked");

    public static synchronized Packaging get() {
        if (shared == null) {
            shared = ThrowingSupplier.of(UnpackedJars::new).get();
        }
        return shared;
    }

    private UnpackedJars() throws IOException, InterruptedException {
        // The JVM archives classes from jars alone.
        Path jobs = dir.resolve("jobs.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jobs.toString(),
                        "-C",
                        Packaging.jobs().toString(),
                        ".",
                        "-C",
                        TEST_CLASSES,
                        "dev/partita/system/generated",
                        "-C",
                        TEST_CLASSES,
                        "dev/partita/system/support");
        for (String role : ROLES) {
            Path application = unpack(role);
            try (JarFile file = new JarFile(application.toFile())) {
                String main = file.getManifest().getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
                ClassPathJar.write(jar(role), main, Stream.concat(Stream.of(application, jobs), DRIVERS.stream()));
            }
        }
        archiveClasses();
    }

    @Override
    public Node.Builder node(String name, String role) {
        return Node.of(name, jar(role)).jvmOption("-XX:SharedArchiveFile=" + archive(role));
    }

    private Path unpack(String role) throws IOException, InterruptedException {
        Path packed = Packaging.execJar(role);
        Process extraction = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djarmode=tools",
                        "-jar",
                        packed.toString(),
                        "extract",
                        "--destination",
                        dir.resolve(role).toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(extraction.getInputStream().readAllBytes(), UTF_8);
        assertThat(extraction.waitFor()).as(output).isZero();
        return dir.resolve(role).resolve(packed.getFileName());
    }

    /** Starts each role once, on a database of its own. Nodes do without an archive that this JVM could not write. */
    private void archiveClasses() {
        Packaging training = (name, role) -> Node.of(name, jar(role))
                .jvmOption("-XX:ArchiveClassesAtExit=" + archive(role), "-Dspring.context.exit=onRefresh");
        try (Fleet fleet = new Fleet(dir, Services.settingsFor(Services.newDatabase()), training)) {
            ROLES.forEach(role -> fleet.start(role, node -> node));
            fleet.nodes().forEach(node -> node.awaitExit(Duration.ofMinutes(3)));
        }
    }

    private Path jar(String role) {
        return dir.resolve(role + ".jar");
    }

    private Path archive(String role) {
        return dir.resolve(role + ".jsa");
    }
}
