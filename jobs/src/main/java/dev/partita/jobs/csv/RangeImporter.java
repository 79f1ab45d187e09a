package dev.partita.jobs.csv;

import static dev.partita.jobs.csv.SqlNames.quote;
import static java.util.Objects.requireNonNull;

import dev.partita.partitioners.FileRangeReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.PGCopyOutputStream;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A worker's part: copies one range into the table, a block in each transaction. The step saves the reader's position
 * in that same transaction. Not final, because step scope proxies it.
 */
class RangeImporter implements Tasklet, ItemStream {

    private final ImportPlan plan;
    private final AllowedFolders folders;
    private final JdbcTemplate jdbc;
    private final FileRangeReader reader;
    private final Block block = new Block();

    RangeImporter(ImportPlan plan, AllowedFolders folders, DataSource dataSource) {
        this.plan = plan;
        this.folders = folders;
        this.jdbc = new JdbcTemplate(dataSource);
        this.reader = new FileRangeReader(plan.file());
    }

    @Override
    public void open(ExecutionContext context) {
        folders.resolve(plan.file().toString());
        reader.open(context);
    }

    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws IOException {
        boolean more = block.fill(reader);
        if (block.size() > 0) {
            for (int i = 0; i < block.size(); i++) {
                contribution.incrementReadCount();
            }
            contribution.incrementWriteCount(requireNonNull(jdbc.execute((ConnectionCallback<Long>) this::copy)));
        }
        return RepeatStatus.continueIf(more);
    }

    @Override
    public void update(ExecutionContext context) {
        reader.update(context);
    }

    @Override
    public void close() {
        reader.close();
    }

    private long copy(Connection connection) throws SQLException {
        String columns = plan.header().columns().stream().map(SqlNames::quote).collect(Collectors.joining(", "));
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY %s.%s (%s, %s) FROM STDIN"
                        .formatted(quote(plan.schema()), quote(plan.table()), columns, SqlNames.RECORD_COLUMN));
        try {
            PGCopyOutputStream rows = new PGCopyOutputStream(copy);
            new CopyEncoder(plan, rows).encode(block);
            return rows.endCopy();
        } catch (IOException e) {
            if (e.getCause() instanceof SQLException refusal) {
                throw CopyFailure.explain(refusal, plan, block);
            }
            throw new UncheckedIOException("Cannot copy records of " + plan.file(), e);
        } catch (SQLException e) {
            throw CopyFailure.explain(e, plan, block);
        } finally {
            abandon(copy);
        }
    }

    /** The connection takes no other command, not even a rollback, until its COPY has ended. */
    private static void abandon(CopyIn copy) {
        try {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        } catch (SQLException e) {
            LoggerFactory.getLogger(RangeImporter.class).debug("Cannot cancel a COPY that has failed", e);
        }
    }
}
