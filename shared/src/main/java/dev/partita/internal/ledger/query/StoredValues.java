package dev.partita.internal.ledger.query;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.ContextCodec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.RowCallbackHandler;

/** The parameters of runs and the contexts of partitions, as text for operators. */
public final class StoredValues {

    private final Sql sql;
    private final ContextCodec contexts;

    public StoredValues(Sql sql, ContextCodec contexts) {
        this.sql = sql;
        this.contexts = contexts;
    }

    public Map<String, String> parametersOf(Run run) {
        Map<String, String> parameters = new TreeMap<>();
        sql.of("select parameter_name, parameter_value from BATCH_JOB_EXECUTION_PARAMS where job_execution_id = :id")
                .param("id", run.jobExecutionId())
                .query((RowCallbackHandler)
                        row -> parameters.put(row.getString(1), requireNonNullElse(row.getString(2), "")));
        return parameters;
    }

    /** Returns every value that these parameters have had in the run, before and after corrections. */
    public List<String> valuesOf(long run, List<String> parameters) {
        return sql.of("""
                select distinct parameter_value from BATCH_JOB_EXECUTION job,
                    lateral (select * from BATCH_JOB_EXECUTION_PARAMS where job_execution_id = job.job_execution_id offset 0) given
                where job_instance_id = ? and parameter_name = any (?::text[]) and parameter_value is not null
                """)
                .param(run)
                .param(parameters.toArray(String[]::new))
                .query((row, n) -> row.getString(1))
                .list();
    }

    public List<String> namesOfTextParameters(Run run) {
        return sql.of(
                        "select parameter_name from BATCH_JOB_EXECUTION_PARAMS where job_execution_id = ? and parameter_type = 'java.lang.String'")
                .param(run.jobExecutionId())
                .query((row, n) -> row.getString(1))
                .list();
    }

    /**
     * Returns a partition's context. If it cannot be read, for example because it holds a class that only workers have,
     * the result is a single entry that says so.
     */
    public Map<String, String> contextOf(long partition) {
        String stored = sql.of("""
                select coalesce(context, (select coalesce(serialized_context, short_context) from BATCH_STEP_EXECUTION_CONTEXT
                                          where step_execution_id = part.step_execution_id))
                from partita_partition part where id = :id
                """)
                .param("id", partition)
                .query(String.class)
                .optional()
                .orElse(null);
        Map<String, String> entries = new TreeMap<>();
        if (stored != null) {
            try {
                contexts.read(stored).toMap().forEach((key, value) -> entries.put(key, String.valueOf(value)));
            } catch (RuntimeException e) {
                entries.put("unreadable", "This manager cannot read the context: " + e.getMessage());
            }
        }
        return entries;
    }
}
