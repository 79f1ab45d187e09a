package dev.partita.system.once;

import static dev.partita.internal.springbatch.step.StepObserver.Point.AFTER_CALLBACK_COMMIT;
import static dev.partita.internal.springbatch.step.StepObserver.Point.AFTER_COMMIT;
import static dev.partita.internal.springbatch.step.StepObserver.Point.AFTER_END;
import static dev.partita.internal.springbatch.step.StepObserver.Point.BEFORE_CALLBACK_COMMIT;
import static dev.partita.internal.springbatch.step.StepObserver.Point.BEFORE_COMMIT;
import static dev.partita.system.once.Trial.Role.MANAGER;
import static dev.partita.system.once.Trial.Role.WORKER;
import static dev.partita.system.support.JobParts.stepScoped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.once.Accounts.Account;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.util.Assert;

@SuppressWarnings({"unchecked", "removal"})
abstract class ListenerCases extends Cases {

    static StepExecutionListener afterStep(Consumer<StepExecution> listener) {
        return new StepExecutionListener() {
            @Override
            public ExitStatus afterStep(StepExecution step) {
                listener.accept(step);
                return null;
            }
        };
    }

    @ParameterizedTest
    @CsvSource({"WORKER,25,FAILED 20", "MANAGER,25,FAILED 20", "WORKER,0,COMPLETED 40", "MANAGER,0,COMPLETED 40"})
    void whatAfterStepWritesForAFailureCountsOnceThoughTheNodeIsLostBeforeTheEndIsStored(
            Trial.Role role, long failing, String note) {
        trial.losingNodeAt(AFTER_CALLBACK_COMMIT, 1);

        launch(
                        role,
                        node -> paying(node, all(node))
                                .processor(account -> {
                                    Assert.state(account.id() != failing, "closed");
                                    return account;
                                })
                                .listener(afterStep(step -> {
                                    on(node).note(step.getStatus() + " " + step.getWriteCount());
                                    if (step.getWriteCount() > 0) {
                                        step.setStatus(BatchStatus.FAILED);
                                        step.setExitStatus(ExitStatus.FAILED);
                                    }
                                }))
                                .build())
                .fails();

        assertThat(trial.hasMetEveryLoss()).isTrue();
        assertThat(accounts.notes()).containsExactly(note);
    }

    @ParameterizedTest
    @CsvSource({"WORKER,false", "WORKER,true", "MANAGER,false", "MANAGER,true"})
    void whatAStepsListenersWriteCountsOnceThoughTheyRunForEachExecution(Trial.Role role, boolean inBank) {
        List<String> calls = new CopyOnWriteArrayList<>();
        trial.losingNodeAt(BEFORE_CALLBACK_COMMIT, 1)
                .losingNodeAt(BEFORE_COMMIT, 3)
                .losingNodeAt(BEFORE_CALLBACK_COMMIT, 3)
                .losingNodeAt(AFTER_CALLBACK_COMMIT, 2);

        complete(role, node -> {
            Accounts table = inBank ? atBank : on(node);
            return paying(node, all(node))
                    .transactionManager(inBank ? new JdbcTransactionManager(TrialJobs.bank) : node.transactions())
                    .writer(chunk -> chunk.forEach(account -> {
                        table.pay(account.id());
                        var context = JobParts.step().getExecutionContext();
                        context.putLong("sum", context.getLong("sum") + account.id());
                    }))
                    .listener(new StepExecutionListener() {
                        @Override
                        public void beforeStep(StepExecution step) {
                            calls.add("before");
                            step.getExecutionContext().putLong("sum", 0);
                            table.sql("insert into unique_note values (:tag)").update();
                            table.sql("delete from payment where tag = :tag").update();
                            table.note("begun");
                        }

                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            calls.add("after");
                            table.note("%s %d %d"
                                    .formatted(
                                            step.getStatus(),
                                            step.getWriteCount(),
                                            step.getExecutionContext().getLong("sum")));
                            return null;
                        }
                    })
                    .build();
        });

        assertThat((inBank ? atBank : accounts).paid()).isEqualTo(Accounts.ALL);
        assertThat((inBank ? atBank : accounts).notes()).containsExactlyInAnyOrder("begun", "COMPLETED 40 820");
        assertThat(calls).hasSize(10).filteredOn("after"::equals).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"WORKER,restart", "MANAGER,restart", "WORKER,rerun"})
    void theCountsThatAreBookedAtAFailureAndAtTheEndAddUp(Trial.Role role, String how) {
        TestRun run = launch(
                role,
                node -> paying(node, all(node))
                        .processor(account -> {
                            if (account.id() == 35) {
                                JobParts.failOnce("35");
                            }
                            return account;
                        })
                        .listener(afterStep(step -> on(node).note(step.getStatus() + " " + step.getWriteCount())))
                        .build());
        run.fails();

        if (how.equals("restart")) {
            run.restart();
        } else {
            run.api()
                    .send(
                            "POST",
                            "/runs/%d/partitions/rerun?status=FAILED".formatted(run.id()),
                            Map.of("reason", "test"))
                    .expect(202);
        }
        run.completes();

        assertThat(accounts.paid()).isEqualTo(Accounts.ALL);
        assertThat(accounts.notes()).containsExactly("COMPLETED 10", "FAILED 30");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAJobsListenersWriteCountsOnce(boolean inBank) {
        Accounts table = inBank ? atBank : accounts;
        trial.jobListener = new JobExecutionListener() {
            @Override
            public void beforeJob(JobExecution job) {
                table.note("begun");
            }

            @Override
            public void afterJob(JobExecution job) {
                table.note("ended " + job.getStatus());
            }
        };
        trial.losingNodeAt(AFTER_CALLBACK_COMMIT, 1)
                .losingNodeAt(AFTER_END, 1)
                .losingNodeAt(BEFORE_CALLBACK_COMMIT, 2)
                .losingNodeAt(AFTER_CALLBACK_COMMIT, 2);

        complete(MANAGER, node -> paying(node, all(node)).build());

        assertThat(table.notes()).containsExactly("begun", "ended COMPLETED");
    }

    @Test
    void whatATaskletsChunkListenerWritesAfterTheCommitCountsOnce() {
        trial.losingNodeAt(AFTER_COMMIT, 2).losingNodeAt(AFTER_CALLBACK_COMMIT, 3);

        complete(
                WORKER,
                node -> node.step()
                        .<Account, Account>chunk(15, node.transactions())
                        .reader(all(node))
                        .writer(chunk -> chunk.forEach(account -> on(node).pay(account.id())))
                        .listener(new ChunkListener<Account, Account>() {
                            @Override
                            public void afterChunk(ChunkContext chunk) {
                                on(node).note("after " + JobParts.step().getWriteCount());
                            }
                        })
                        .build());

        assertThat(accounts.notes()).containsExactly("after 15", "after 30", "after 40");
    }

    @ParameterizedTest
    @ValueSource(strings = {"afterStep", "close", "afterJob"})
    void aFailureAfterAManagersLastChunkFailsTheRunAndARestartPaysNobodyAgain(String where) {
        boolean[] broken = {true};
        Consumer<String> failing = place -> {
            if (broken[0] && place.equals(where)) {
                throw new IllegalStateException(place + " broke");
            }
        };
        trial.jobListener = new JobExecutionListener() {
            @Override
            public void afterJob(JobExecution job) {
                failing.accept("afterJob");
            }
        };
        TestRun run = launch(
                MANAGER,
                node -> paying(node, all(node))
                        .listener(afterStep(step -> {
                            on(node).note("ended");
                            failing.accept("afterStep");
                        }))
                        .stream(new ItemStream() {
                            @Override
                            public void close() {
                                failing.accept("close");
                            }
                        })
                        .build());
        run.fails();

        broken[0] = false;
        run.restart().completes();

        assertThat(accounts.paid()).isEqualTo(Accounts.ALL);
        assertThat(accounts.notes()).containsExactly("ended");
    }

    private ItemReader<Account> all(Trial.Node node) {
        return stepScoped(ItemReader.class, () -> new ListItemReader<>(on(node).load("order by id")));
    }
}
