package dev.partita.internal.springbatch.reader;

import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Reject;
import dev.partita.internal.secret.Mask;
import dev.partita.internal.springbatch.reader.ItemKeys.Candidate;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.file.FlatFileParseException;
import org.springframework.util.function.SingletonSupplier;

/** Words the key and the cause of a {@link Reject}, without secrets and without the rest of its item. */
final class RejectTexts {

    private static final int MAX_KEY = 200;
    private static final int MAX_CAUSE = 1_000;

    private final Supplier<Mask> mask;

    RejectTexts(StepExecution execution) {
        this.mask = SingletonSupplier.of(() -> {
            Map<String, Object> parameters = new HashMap<>();
            execution
                    .getJobExecution()
                    .getJobParameters()
                    .forEach(parameter -> parameters.put(parameter.name(), parameter.value()));
            return Mask.USUAL.plus(parameters);
        });
    }

    /** Returns null unless it is an error in a line of a file. */
    static @Nullable String lineOf(Throwable failure) {
        return Failure.causes(failure).stream()
                .filter(FlatFileParseException.class::isInstance)
                .map(cause -> "line " + ((FlatFileParseException) cause).getLineNumber())
                .findFirst()
                .orElse(null);
    }

    String keyOf(Object item, Candidate key) {
        List<String> names = key.properties();
        String text = names.isEmpty()
                ? mask.get().text(item.toString())
                : names.stream()
                        .map(name -> (names.size() > 1 ? name + "=" : "")
                                + mask.get().value(name, String.valueOf(ItemKeys.valueOf(item, name))))
                        .collect(Collectors.joining(", "));
        return Failure.storable(text, MAX_KEY);
    }

    /**
     * Returns the root cause, and the application's exception around it. Spring's own wrappers, its batch writer's
     * error, and the further lines of a database's error, repeat the whole item.
     */
    String causeOf(Throwable failure) {
        List<Throwable> chain = Failure.causes(failure);
        Stream<Throwable> outer = Stream.of(failure)
                .filter(own ->
                        !own.getClass().getName().matches("(org\\.springframework|org\\.hibernate|java\\.sql)\\..*"));
        String text = Stream.concat(Stream.of(chain.get(chain.size() - 1)), outer)
                .distinct()
                .map(cause -> mask.get()
                        .text(cause.toString())
                        .replaceAll(cause instanceof SQLException ? "(?s)\\R.*" : "\\R", " ")
                        .replaceAll("(did not update any rows): \\[.*", "$1")
                        .strip())
                .collect(Collectors.joining(" <- "));
        return Failure.storable(text, MAX_CAUSE);
    }
}
