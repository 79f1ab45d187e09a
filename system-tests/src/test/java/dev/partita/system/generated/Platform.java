package dev.partita.system.generated;

import dev.partita.Partita;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * What a generated job is built on.
 *
 * @param partita null for stock Spring Batch
 * @param operator launches the jobs of JobSteps; null on a worker
 */
record Platform(
        Partita partita,
        JobRepository repository,
        PlatformTransactionManager transactions,
        JdbcClient jdbc,
        JobOperator operator) {

    Platform(Partita partita, JobRepository repository, RowStores.Store rows, JobOperator operator) {
        this(partita, repository, rows.transactions(), rows.jdbc(), operator);
    }

    boolean isStock() {
        return partita == null;
    }
}
