package dev.partita.system.correction;

import dev.partita.PartitionedStepBuilder;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SyncTaskExecutor;

/** Jobs whose later steps read what the step {@code pay} has written. A test changes the payments that are due, and redoes it. */
class Payments {

    static final Map<String, List<Integer>> DUE = new ConcurrentHashMap<>();

    private final JobParts parts;
    private final Gates gates;

    Payments(JobParts parts, @Value("${rehearsal.gates}") String gates) {
        this.parts = parts;
        this.gates = new Gates(Path.of(gates));
    }

    @Bean
    Job payAndCharge(@Qualifier("scopedTotal") Step scopedTotal) {
        Step charge = parts.partita()
                .step("charge")
                .partitioner("charger", grid -> onePerPayment())
                .undo("refunder")
                .result(whole -> Map.of("charged" + whole.getCommitCount(), true))
                .build();
        return parts.job("payAndCharge", pay().build(), charge, scopedTotal);
    }

    @Bean
    Job payAndReport() {
        Flow inner = new FlowBuilder<Flow>("inner")
                .start(count("total", true))
                .next(count("report", false))
                .build();
        return parts.job(
                "payAndReport",
                pay().build(),
                parts.builder("close").flow(inner).build(),
                export());
    }

    @Bean
    Job payBesideAnother() {
        Flow paying = new FlowBuilder<Flow>("paying").start(pay().build()).build();
        Flow other = new FlowBuilder<Flow>("other").start(count("other", false)).build();
        Flow both = new FlowBuilder<Flow>("both")
                .split(new SyncTaskExecutor())
                .add(paying, other)
                .build();
        return new JobBuilder("payBesideAnother", parts.repository())
                .start(both)
                .end()
                .build();
    }

    @Bean
    Job payAndDecide() {
        JobExecutionDecider size = (job, step) -> new FlowExecutionStatus(
                DUE.get(job.getJobParameters().getString("tag")).size() > 2 ? "MANY" : "FEW");
        return new JobBuilder("payAndDecide", parts.repository())
                .start(pay().build())
                .next(size)
                .on("MANY")
                .to(count("alert", true))
                .from(size)
                .on("FEW")
                .end()
                .end()
                .build();
    }

    @Bean
    Job payOnly() {
        return parts.job("payOnly", pay().build());
    }

    @Bean
    Job totals() {
        return parts.job("totals", count("total", true), count("report", false));
    }

    /** One child pays, the parent counts, and another child counts too. */
    @Bean
    Job payFamily(
            ObjectProvider<JobOperator> operator, @Qualifier("payOnly") Job first, @Qualifier("totals") Job second) {
        return parts.job(
                "payFamily",
                parts.builder("first").job(first).operator(operator.getObject()).build(),
                count("sum", true),
                parts.builder("second")
                        .job(second)
                        .operator(operator.getObject())
                        .build());
    }

    @Bean
    Job manyNothings() {
        return parts.job(
                "manyNothings", parts.over("gated", 1_010).undo("nothing").build());
    }

    @Bean
    Step gated() {
        return parts.tasklet("gated", () -> {
            if (JobParts.number() == 0) {
                gates.pass(JobParts.tag(), "first", "worker");
            }
        });
    }

    @Bean
    Step payer() {
        return parts.tasklet("payer", () -> DUE.get(JobParts.tag()).forEach(item -> write("pay", item)));
    }

    @Bean
    Step unpayer() {
        return parts.tasklet("unpayer", () -> {
            gates.pass(JobParts.tag(), "unpay", "worker");
            delete("pay");
        });
    }

    @Bean
    Step charger() {
        return parts.tasklet("charger", () -> write("charge", JobParts.number()));
    }

    /** It finds its rows through the payments, so it is right only while those are the old ones. */
    @Bean
    Step refunder() {
        return parts.tasklet("refunder", () -> {
            gates.pass(JobParts.tag(), "refund-" + JobParts.number(), "worker");
            if (items("pay").contains(JobParts.number())) {
                parts.jdbc()
                        .sql("delete from drill_effect where tag = ? and worker = 'charge' and item_no = ?")
                        .params(JobParts.tag(), JobParts.number())
                        .update();
                write("refund", JobParts.number());
            }
        });
    }

    @Bean
    @JobScope
    Step scopedTotal() {
        return count("total", true);
    }

    private PartitionedStepBuilder pay() {
        return parts.partita()
                .step("pay")
                .partitioner("payer", grid -> JobParts.numbered(1))
                .undo("unpayer")
                .result(whole ->
                        Map.of("large", new BigDecimal("1234567890123996.79"), "small", new BigDecimal("51.40")));
    }

    private Map<String, ExecutionContext> onePerPayment() {
        Map<String, ExecutionContext> partitions = new LinkedHashMap<>();
        items("pay").forEach(item -> partitions.put("p" + item, new ExecutionContext(Map.of("number", item))));
        return partitions;
    }

    /** Replaces its one row, which has the number of payments. */
    private Step count(String name, boolean startsAgain) {
        return parts.builder(name)
                .allowStartIfComplete(startsAgain)
                .tasklet(
                        parts.once(() -> {
                            delete(name);
                            write(name, items("pay").size());
                        }),
                        parts.transactions())
                .build();
    }

    /** Commits twice. */
    private Step export() {
        Tasklet export = (contribution, chunk) -> {
            ExecutionContext context = JobParts.step().getExecutionContext();
            int half = context.getInt("half", 0);
            gates.pass(JobParts.tag(), "export-" + half, "manager");
            write("export", items("pay").size());
            context.putInt("half", half + 1);
            return RepeatStatus.continueIf(half == 0);
        };
        return parts.builder("export").tasklet(export, parts.transactions()).build();
    }

    private List<Integer> items(String kind) {
        return parts.jdbc()
                .sql("select item_no from drill_effect where tag = ? and worker = ?")
                .params(JobParts.tag(), kind)
                .query(Integer.class)
                .list();
    }

    private void write(String kind, int item) {
        parts.jdbc()
                .sql("insert into drill_effect values (?, 0, ?, ?)")
                .params(JobParts.tag(), item, kind)
                .update();
    }

    private void delete(String kind) {
        parts.jdbc()
                .sql("delete from drill_effect where tag = ? and worker = ?")
                .params(JobParts.tag(), kind)
                .update();
    }
}
