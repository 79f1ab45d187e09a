package dev.partita.system.rehearsal;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node runs a jar. This one is only a manifest that points at a class path. */
public final class ClassPathJar {

    private ClassPathJar() {}

    /** Points at this JVM's own class path. */
    public static Path write(Path jar, Class<?> main) {
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator);
        return write(jar, main.getName(), Stream.of(entries).map(Path::of));
    }

    public static Path write(Path jar, String main, Stream<Path> classPath) {
        // Class data sharing follows only relative entries.
        URI folder = jar.resolveSibling("").toUri();
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, main);
        attributes.put(
                Attributes.Name.CLASS_PATH,
                classPath
                        .map(entry -> folder.relativize(entry.toUri()).toString())
                        .collect(Collectors.joining(" ")));
        try {
            new JarOutputStream(Files.newOutputStream(jar), manifest).close();
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + jar, e);
        }
    }
}
