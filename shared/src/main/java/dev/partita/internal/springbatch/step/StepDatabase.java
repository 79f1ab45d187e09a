package dev.partita.internal.springbatch.step;

import dev.partita.internal.ledger.business.BusinessDatabase;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Where a chunk or tasklet step commits.
 *
 * @param manager the transaction manager that the application gave the step
 * @param dataSource that manager's, if it has one
 * @param business null unless the step writes on another DataSource than the JobRepository's
 */
record StepDatabase(
        String step,
        PlatformTransactionManager manager,
        @Nullable DataSource dataSource,
        @Nullable BusinessDatabase business,
        TransactionWatch watch,
        StepWarnings warnings,
        UncoveredDataSources uncovered) {}
