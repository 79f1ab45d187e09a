package dev.partita.system.generated;

import dev.partita.system.support.JobParts;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Where a step or a decider lies in its job. Methods that speak of the partition or the pass answer for the step that
 * is running on this thread.
 *
 * @param branch a path with one part for each split or partitioned step around it. Within a branch and a partition,
 *     nothing runs in parallel
 * @param loops the loops around it, within its own job or partition
 */
record Scope(String branch, List<Node.Loop> loops, boolean onWorker) {

    static final Scope TOP = new Scope("/", List.of(), false);

    /** The start of every key that a generated job puts in a step's context. */
    static final String USER_KEY = "user.";

    static final String PARTITION_NAME = USER_KEY + "partition";
    static final String PARTITION_NUMBER = USER_KEY + "number";

    /** The job parameter that tells a child job the pass of its JobStep. */
    static final String PASS = "pass";

    /** @param pass that of the partitioned step */
    static String partitionName(int number, String pass) {
        return "p" + number + pass;
    }

    static String passOfPartition(String name) {
        return name.replaceFirst("^p\\d", "");
    }

    Scope inBranch(String name) {
        return new Scope(branch + name + "/", loops, onWorker);
    }

    Scope inLoop(Node.Loop loop) {
        return new Scope(branch, Stream.concat(loops.stream(), Stream.of(loop)).toList(), onWorker);
    }

    Scope inChildJob() {
        return new Scope(branch, List.of(), false);
    }

    Scope inWorker(String name) {
        return new Scope(branch + name + "/", List.of(), true);
    }

    /** Returns an empty string on the manager. */
    String partition() {
        return onWorker ? JobParts.step().getExecutionContext().getString(PARTITION_NAME) : "";
    }

    int partitionNumber() {
        return onWorker ? JobParts.step().getExecutionContext().getInt(PARTITION_NUMBER) : 0;
    }

    /** Names this pass through the loops around the step, such as {@code @1@0}. A partition's name holds the manager's. */
    String pass(Rows rows) {
        JobExecution job = JobParts.step().getJobExecution();
        StringBuilder pass =
                new StringBuilder(onWorker ? "" : job.getJobParameters().getString(PASS, ""));
        loops.forEach(loop -> pass.append('@').append(roundsDone(loop, job, rows)));
        return pass.toString();
    }

    /** The number is never reset, so it goes on rising when an outer loop comes back. */
    int roundsDone(Node.Loop loop, JobExecution job, Rows rows) {
        return loop.roundIn() == Node.Store.TABLE
                ? rows.countOfStep(this, loop.advance().name())
                : job.getExecutionContext().getInt(loop.name() + partition(), 0);
    }

    /** Each partition has its own count, since local partitions share one job context. Returns the new count. */
    int addOneInJobContext(String name, JobExecution job) {
        ExecutionContext context = job.getExecutionContext();
        int count = context.getInt(name + partition(), 0) + 1;
        context.putInt(name + partition(), count);
        return count;
    }
}
