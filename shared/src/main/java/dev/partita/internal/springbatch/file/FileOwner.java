package dev.partita.internal.springbatch.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.PartitionAttempt;
import dev.partita.internal.model.Claim;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.util.DigestUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The step execution that writes some files.
 *
 * @param id is shared by all executions that resume one another
 * @param number is higher in each of those than in the one before
 * @param partition null on a manager
 * @param finishedEarlier whether an earlier one has committed the step's last transaction
 * @param outputFiles gives the attempt's copy of an output file
 */
public record FileOwner(
        StepExecution step,
        String id,
        long number,
        @Nullable Long partition,
        boolean finishedEarlier,
        Supplier<FileTable> table,
        UnaryOperator<Path> outputFiles) {

    /** @param visit the step's key in the journal of its flow, if it is in one */
    public static FileOwner of(
            StepExecution step, @Nullable String visit, boolean finishedEarlier, Supplier<FileTable> table) {
        if (step instanceof PartitionAttempt attempt && step instanceof Claim.Holder holder) {
            return new FileOwner(
                    step,
                    idOf(attempt.idempotencyKey(), visit),
                    attempt.number(),
                    holder.claim().key().partition(),
                    finishedEarlier,
                    table,
                    target -> ThrowingSupplier.of(
                                    () -> attempt.outputFile(target).getFile().toPath())
                            .get());
        }
        String run = step.getJobExecution().getJobInstance().getId() + "/" + step.getStepName();
        return new FileOwner(
                step, idOf(run, visit), step.getId(), null, finishedEarlier, table, UnaryOperator.identity());
    }

    private static String idOf(String work, @Nullable String visit) {
        return DigestUtils.md5DigestAsHex((work + "/" + visit).getBytes(UTF_8)).substring(0, 16);
    }

    long run() {
        return step.getJobExecution().getJobInstance().getId();
    }
}
