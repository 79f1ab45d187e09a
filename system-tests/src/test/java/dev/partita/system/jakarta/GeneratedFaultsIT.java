package dev.partita.system.jakarta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.PartitionAttempt;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.model.Claim;
import dev.partita.system.jakarta.FaultyItems.Fault;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import dev.partita.worker.internal.attempt.Attempt;
import jakarta.batch.operations.JobOperator;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.JobExecution;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated skips and retries inside partitions, through takeovers. Jobs start through the Jakarta JobOperator. */
class GeneratedFaultsIT {
    private static InProcessCluster cluster;
    private static JobOperator operator;

    private record Outcome(BatchStatus status, String exitStatus, List<String> rows) {}

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster()
                .with("partita.jakarta-batch.locations", "classpath:jakarta/faults.xml")
                .with("partita.steps.load.max-takeovers", "50");
        cluster.startManager("partita.worker.enabled=true");
        cluster.jdbc()
                .sql("create table faulty_row (tag text not null, what text)")
                .update();
        operator = BatchRuntime.getJobOperator();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    static LongStream seeds() {
        long first = Long.getLong("generated.first", 1);
        return LongStream.range(first, first + Long.getLong("generated.faults", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachItemIsWrittenOrRejectedOnceWhereverItsWorkerIsLost(long seed) {
        Random random = new Random(seed * 7919);
        // The retry of a write that fails once would make smaller chunks in one attempt than in the next.
        List<Fault> kinds = Stream.of(Fault.values())
                .filter(kind -> seed % 2 == 0
                        ? kind != Fault.RETRIED_WRITE
                        : kind != Fault.SKIPPED_CHUNK && kind != Fault.REFUSED_BY_DATABASE)
                .toList();
        List<Fault> faults = Stream.generate(
                        () -> random.nextInt(3) > 0 ? Fault.NONE : kinds.get(random.nextInt(kinds.size())))
                .limit(FaultyItems.ITEMS)
                .toList();
        String size = Integer.toString(2 + random.nextInt(5));
        Set<Integer> losses = random.ints(4, 1, 100).boxed().collect(Collectors.toSet());
        AtomicInteger calls = new AtomicInteger();

        Outcome calm = run(faults, () -> {}, size, "");
        Outcome interrupted = run(faults, () -> takeOverIf(losses.contains(calls.incrementAndGet())), size, "");

        assertThat(calls.get()).as("calls, so that every loss has landed").isGreaterThan(Collections.max(losses));
        assertThat(calm.status()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(interrupted.rows()).isEqualTo(calm.rows());
        assertThat(interrupted.status()).isEqualTo(calm.status());
        for (int item = 0; item < FaultyItems.ITEMS; item++) {
            String fate = "partition0 (written|rejected) " + item;
            assertThat(calm.rows())
                    .filteredOn(row -> row.matches(fate))
                    .hasSize(faults.get(item) == Fault.SKIPPED_READ ? 0 : 1);
        }
        assertThat(calm.rows()).filteredOn(row -> !row.endsWith("unread")).doesNotHaveDuplicates();
    }

    @Test
    void theSkipLimitCountsAcrossTakeovers() {
        List<Fault> faults = IntStream.range(0, FaultyItems.ITEMS)
                .mapToObj(item -> item % 8 == 0 ? Fault.SKIPPED_PROCESS : Fault.NONE)
                .toList();
        AtomicInteger calls = new AtomicInteger();

        Outcome outcome = run(faults, () -> takeOverIf(calls.incrementAndGet() % 20 == 0), "2", "2");

        assertThat(outcome.status()).isEqualTo(BatchStatus.STOPPED);
        assertThat(outcome.exitStatus()).isEqualTo("TOO_MANY_SKIPS");
        assertThat(outcome.rows()).filteredOn(row -> row.contains("rejected")).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theAnalyzerGetsDataWhileThePartitionsRunAndAddsItUpOnceThroughAFailoverOrAStop(boolean stops) {
        String tag = TestRun.newTag();
        AtomicInteger analyzed = new AtomicInteger();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        List<PartitionAttempt> waiting = new CopyOnWriteArrayList<>();
        Runnable waitsAfterTwoChunks = () -> {
            if (JobParts.step().getCommitCount() == 2) {
                waiting.add(PartitionAttempt.current());
                goOn.join();
            }
        };
        FaultyItems.SCRIPTS.put(
                tag,
                new FaultyItems.Script(
                        Collections.nCopies(FaultyItems.ITEMS, Fault.NONE), waitsAfterTwoChunks, analyzed));
        long execution = operator.start("faults", parameters(tag, "6", ""));
        try {
            await().until(() -> analyzed.get() == 4);
            if (stops) {
                operator.stop(execution);
                await().until(() -> waiting.stream().allMatch(PartitionAttempt::stopRequested));
            } else {
                cluster.jdbc()
                        .sql("update partita_run set epoch = epoch + 1 where ended_at is null")
                        .update();
                await("the new manager's analyzer to get it all again").until(() -> analyzed.get() == 8);
            }
        } finally {
            goOn.complete(null);
        }
        if (stops) {
            assertThat(awaitEnd(execution).getBatchStatus()).isEqualTo(BatchStatus.STOPPED);
            execution = operator.restart(execution, parameters(tag, "6", ""));
        }

        assertThat(awaitEnd(execution).getExitStatus())
                .as("four chunks and the end, of each partition")
                .isEqualTo("10 collected");
        assertThat(operator.getJobExecutions(operator.getJobInstance(execution)))
                .hasSize(stops ? 2 : 1);
    }

    private static void takeOverIf(boolean due) {
        if (due) {
            Claim claim = ((Claim.Holder) PartitionAttempt.current()).claim();
            CompletableFuture.runAsync(() -> cluster.manager()
                            .getBean(AttemptTable.class)
                            .end(List.of(new Attempt(claim).lost("As the test asked"))))
                    .join();
        }
    }

    private static Outcome run(List<Fault> faults, Runnable onCall, String size, String skips) {
        String tag = TestRun.newTag();
        FaultyItems.SCRIPTS.put(tag, new FaultyItems.Script(faults, onCall, new AtomicInteger()));
        JobExecution ended = awaitEnd(operator.start("faults", parameters(tag, size, skips)));
        return new Outcome(
                ended.getBatchStatus(),
                ended.getExitStatus(),
                cluster.jdbc()
                        .sql("select what from faulty_row where tag = ? order by what")
                        .param(tag)
                        .query(String.class)
                        .list());
    }

    private static JobExecution awaitEnd(long execution) {
        return await().until(() -> operator.getJobExecution(execution), seen -> seen.getExitStatus() != null);
    }

    private static Properties parameters(String tag, String size, String skips) {
        Properties parameters = new Properties();
        parameters.putAll(Map.of("tag", tag, "size", size, "skips", skips));
        return parameters;
    }
}
