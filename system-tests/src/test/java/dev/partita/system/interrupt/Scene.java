package dev.partita.system.interrupt;

import static dev.partita.system.support.JobParts.tag;

import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.factory.annotation.Value;

/** What the jobs of this package share: gates, files, and notes of what their code saw. */
record Scene(@Value("${rehearsal.gates}") String dir) {

    /** The step that last came to a gate, by the run's tag. */
    static final Map<String, StepExecution> steps = new ConcurrentHashMap<>();

    private static final Map<String, List<String>> notes = new ConcurrentHashMap<>();

    static List<String> notes(String tag) {
        return notes.computeIfAbsent(tag, absent -> new CopyOnWriteArrayList<>());
    }

    void note(String text) {
        notes(tag()).add(text);
    }

    void pass(String point) {
        steps.put(tag(), JobParts.step());
        new Gates(Path.of(dir)).pass(tag(), point, "");
    }

    Path file(String name) {
        return Path.of(dir, tag() + "-" + name);
    }

    static StepExecutionListener afterStep(Function<StepExecution, ExitStatus> listener) {
        return new StepExecutionListener() {
            @Override
            public ExitStatus afterStep(StepExecution step) {
                return listener.apply(step);
            }
        };
    }
}
