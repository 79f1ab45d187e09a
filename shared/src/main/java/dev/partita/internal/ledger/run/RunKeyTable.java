package dev.partita.internal.ledger.run;

import dev.partita.internal.ledger.sql.Sql;
import java.sql.Types;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;

/** The business keys of a job's runs. All statements join the transaction that holds the lock on the job's launches. */
public final class RunKeyTable {

    /** A job instance whose key has not been recorded, as one from before the job declared it. */
    public record Unrecorded(long run, long jobExecution, boolean abandoned) {}

    /** @param halted whether it has ended without completing */
    public record Holder(long run, boolean abandoned, boolean halted) {}

    private final Sql sql;

    public RunKeyTable(Sql sql) {
        this.sql = sql;
    }

    /** Returns the instances after the last that has been recorded, oldest first. */
    public List<Unrecorded> unrecorded(String job, String names) {
        // "offset 0" keeps the last execution a lookup for each instance.
        return sql.of("""
                select job_instance_id as run, job_execution_id as job_execution, status = 'ABANDONED' as abandoned
                from BATCH_JOB_INSTANCE instance,
                     lateral (select job_execution_id, status from (
                                  select * from BATCH_JOB_EXECUTION where job_instance_id = instance.job_instance_id offset 0) own
                              order by job_execution_id desc limit 1) last
                where job_name = :job
                  and job_instance_id > (select coalesce(max(run_id), -1) from partita_run_key where job = :job and names = :names)
                order by job_instance_id
                """)
                .param("job", job)
                .param("names", names)
                .query(Unrecorded.class)
                .list();
    }

    public void add(String job, String names, long run, @Nullable String digest, boolean abandoned) {
        sql.of("insert into partita_run_key values (?, ?, ?, ?, ?)")
                .params(job, names, run, new SqlParameterValue(Types.VARCHAR, digest), abandoned)
                .update();
    }

    /**
     * Returns the run that has the key, or else the last abandoned one that had it. Runs from before the job declared its key
     * may share one. Then one that has not halted comes first.
     */
    public Optional<Holder> holderOf(String job, String names, String digest) {
        return sql.of("""
                select run_id as run, abandoned,
                       coalesce((select status in ('FAILED', 'STOPPED', 'ABANDONED')
                                 from (select * from BATCH_JOB_EXECUTION where job_instance_id = run_id offset 0) own
                                 order by job_execution_id desc limit 1), false) as halted
                from partita_run_key where job = ? and names = ? and digest = ?
                order by abandoned, halted, run_id desc limit 1
                """).params(job, names, digest).query(Holder.class).optional();
    }

    public void free(String job, long run) {
        sql.of("update partita_run_key set abandoned = true where job = ? and run_id = ?")
                .params(job, run)
                .update();
    }

    /** Returns the job's newest instance that has one of these keys of Spring Batch's. */
    public Optional<Long> instanceWith(String job, Collection<String> jobKeys) {
        // "+ 0" prevents a backward walk through all instances in order of id, in place of lookups by key.
        return sql.of(
                        "select max(job_instance_id + 0) from BATCH_JOB_INSTANCE where job_name = :job and job_key = any (:keys)")
                .param("job", job)
                .param("keys", jobKeys.toArray(String[]::new))
                .query(Long.class)
                .optional();
    }

    /** Lets a replacement have the very same parameters. Spring Batch allows one instance for each of its keys. */
    public void scrambleJobKey(long instance) {
        sql.of("update BATCH_JOB_INSTANCE set job_key = md5('abandoned ' || job_instance_id) where job_instance_id = ?")
                .param(instance)
                .update();
    }

    public void link(long abandoned, long replacement) {
        sql.of("update partita_run set replaced_by = :replacement where id = :abandoned")
                .param("abandoned", abandoned)
                .param("replacement", replacement)
                .update();
        sql.of("update partita_run set replaces = :abandoned where id = :replacement")
                .param("abandoned", abandoned)
                .param("replacement", replacement)
                .update();
    }
}
