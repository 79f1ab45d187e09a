-- The journal of a run's flow, and what a partition reports beside its checkpoint.

alter table partita_step
    -- Which of the flow's visits to the step the execution belongs to, such as 'round#2/load#1'.
    add column visit          text,
    -- The context of a failed execution as its listeners left it. Spring Batch's row keeps the last checkpoint.
    add column failed_context text;

-- The answers of a run's deciders.
create table partita_decision (
    run_id     bigint not null references partita_run on delete cascade,
    id         bigint generated always as identity,
    after_step bigint not null, -- the run's latest step execution at that time, or 0
    name       text   not null,
    visit      text   not null,
    answer     text   not null,
    primary key (run_id, id)
);

-- The manager's step execution that last opened the plan.
alter table partita_plan add column opened_by bigint;

-- Only an attempt that has something to report has a row.
create table partita_report (
    plan_id        bigint  not null references partita_plan on delete cascade,
    partition_id   bigint  not null,
    number         integer not null,
    job_context    text, -- what the partition put in the job's context
    failed_context text, -- its own context after a failure, as its listeners left it
    primary key (plan_id, partition_id, number)
);
