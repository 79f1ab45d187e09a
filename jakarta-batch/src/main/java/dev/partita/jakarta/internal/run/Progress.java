package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** What a batchlet or chunk step keeps in its execution context, which commits with its work. */
record Progress(StepExecution execution, DataCodec codec) {

    enum Slot {
        READER("the reader's checkpoint"),
        WRITER("the writer's checkpoint"),
        USER_DATA("the persistent user data");

        final String description;

        Slot(String description) {
            this.description = description;
        }
    }

    private static final String PREFIX = "partita.jakarta.";
    private static final String ROUND = PREFIX + "round";
    private static final String COLLECTED = PREFIX + "collected";
    private static final String FINISHED = PREFIX + "finished";
    private static final String EXIT_STATUS = PREFIX + "exitStatus";
    private static final String RETRIES = PREFIX + "retries";
    private static final String RETRIES_OF = PREFIX + "retriesOfRestart";
    private static final String ITEMS_TO_RETRY = PREFIX + "itemsToRetry";
    private static final String COLLECTED_DATA = "the partition's collected data";

    @Nullable
    Serializable load(Slot slot) {
        return codec.read(context().get(PREFIX + slot.name()), slot.description);
    }

    void save(Slot slot, @Nullable Serializable data) {
        context().put(PREFIX + slot.name(), codec.write(data, slot.description));
    }

    /** Drops collected data that an analyzer has had. */
    void enterRound(int round) {
        if (!isOfRound(round)) {
            dropCollected();
            context().putInt(ROUND, round);
        }
    }

    void dropCollected() {
        context().remove(COLLECTED);
    }

    boolean isOfRound(int round) {
        return context().getInt(ROUND, -1) == round;
    }

    void collect(@Nullable Serializable data) {
        String text = codec.write(data, COLLECTED_DATA);
        if (text != null) {
            context()
                    .putString(
                            COLLECTED,
                            codec.checkSize(context().getString(COLLECTED, "") + text + "\n", COLLECTED_DATA));
        }
    }

    List<Serializable> collectedAfter(int count) {
        return context()
                .getString(COLLECTED, "")
                .lines()
                .skip(count)
                .map(text -> requireNonNull(codec.read(text, COLLECTED_DATA)))
                .toList();
    }

    /** Returns how many items are still to be processed one to a chunk, after a rollback. */
    int itemsToRetry() {
        return context().getInt(ITEMS_TO_RETRY, 0);
    }

    /** Returns the retries that count against the limit: those since the run's last restart. */
    int retries() {
        return context().getInt(RETRIES_OF, 0) == restarts() ? context().getInt(RETRIES, 0) : 0;
    }

    void saveRetries(int retries, int itemsToRetry) {
        if (retries > 0 || itemsToRetry() > 0) {
            context().putInt(RETRIES, retries);
            context().putInt(RETRIES_OF, restarts());
            context().putInt(ITEMS_TO_RETRY, itemsToRetry);
        }
    }

    private int restarts() {
        return RunningJob.restartsBefore(execution.getJobExecution());
    }

    void finish() {
        context().putString(FINISHED, "true");
    }

    void setExitStatus(@Nullable String exitStatus) {
        context().put(EXIT_STATUS, exitStatus);
    }

    boolean isFinished() {
        return context().containsKey(FINISHED);
    }

    @Nullable
    String exitStatus() {
        return (String) context().get(EXIT_STATUS);
    }

    /** Not a field, because a rollback replaces the step's context. */
    private ExecutionContext context() {
        return execution.getExecutionContext();
    }
}
