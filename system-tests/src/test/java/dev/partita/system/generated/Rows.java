package dev.partita.system.generated;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The rows that the job of one seed writes. Their table has no unique key, so a doubled row shows. */
record Rows(JdbcClient jdbc, long seed) {

    static void createTable(JdbcClient jdbc) {
        jdbc.sql("""
                create table generated_row (seed bigint, branch text, partition text, step text, what text not null);
                create index on generated_row (seed)
                """).update();
    }

    void insert(Scope scope, String step, String what) {
        String pass = scope.pass(this);
        jdbc.sql("insert into generated_row values (?, ?, ?, ?, ?)")
                .params(seed, scope.branch(), scope.partition(), step, pass.isEmpty() ? what : pass + " " + what)
                .update();
    }

    void violateConstraint() {
        jdbc.sql("insert into generated_row (what) values (null)").update();
    }

    int countOfStep(Scope scope, String step) {
        return jdbc.sql("select count(*) from generated_row where seed = ? and step = ? and partition = ?")
                .params(seed, step, scope.partition())
                .query(Integer.class)
                .single();
    }

    /** Leaves out the rows of whatever may be running in parallel with the scope. */
    int countInBranch(Scope scope) {
        return jdbc.sql("""
                select count(*) from generated_row
                where seed = :seed and starts_with(branch, :branch) and :partition in ('', partition)
                """)
                .param("seed", seed)
                .param("branch", scope.branch())
                .param("partition", scope.partition())
                .query(Integer.class)
                .single();
    }

    List<String> all() {
        return jdbc.sql("select concat_ws(' ', step, nullif(partition, ''), what) from generated_row where seed = ?")
                .param(seed)
                .query(String.class)
                .list();
    }
}
