package dev.partita.system.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.internal.springbatch.repository.BatchRepository;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** A transaction on a thread of its own, which keeps its locks until the test ends it. */
final class OpenTransaction implements AutoCloseable {

    private final BatchRepository batch = IdleNode.bean(BatchRepository.class);
    private final PlatformTransactionManager transactions = batch.transactionManager();
    private final JdbcClient jdbc = JdbcClient.create(batch.dataSource());
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final TransactionStatus status = get(() -> transactions.getTransaction(null));
    private final int pid =
            get(() -> jdbc.sql("select pg_backend_pid()").query(Integer.class).single());

    <T> T get(Supplier<T> statements) {
        return CompletableFuture.supplyAsync(statements, thread).join();
    }

    void run(Runnable statements) {
        CompletableFuture.runAsync(statements, thread).join();
    }

    /** Starts a rival on another connection, and returns once PostgreSQL has made it wait for this transaction. */
    <T> CompletableFuture<T> blocks(Supplier<T> rival) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(rival, task -> new Thread(task).start());
        await("the rival to wait for a lock").until(() -> result.isDone() || isBlocking());
        assertThat(result).as("the rival, which should be waiting").isNotDone();
        return result;
    }

    void commit() {
        run(() -> transactions.commit(status));
    }

    void rollback() {
        run(() -> transactions.rollback(status));
    }

    private boolean isBlocking() {
        return jdbc.sql("select exists (select from pg_stat_activity where ? = any (pg_blocking_pids(pid)))")
                .param(pid)
                .query(Boolean.class)
                .single();
    }

    @Override
    public void close() {
        try {
            if (!status.isCompleted()) {
                rollback();
            }
        } finally {
            thread.shutdown();
        }
    }
}
