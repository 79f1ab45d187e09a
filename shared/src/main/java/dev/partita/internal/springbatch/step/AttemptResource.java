package dev.partita.internal.springbatch.step;

import java.nio.file.Path;
import org.springframework.core.io.FileSystemResource;

/** A file that only one attempt writes to, so that it needs no guard against the others. */
public final class AttemptResource extends FileSystemResource {

    public AttemptResource(Path path) {
        super(path);
    }
}
