-- The journal of a run's flow, what a partition reports beside its checkpoint, steps that write to other databases and
-- to files, business keys, corrections, splits, events, versions, logins, and what Partita needs to share a server with copies of itself, with replication, and with any time zone.

-- Running nodes would queue behind a lock that waits, as for a backup's. So take all locks at once or not at all.
do $$
begin
    perform set_config('lock_timeout', '200ms', true);
    loop
        begin
            lock table ${prefix}JOB_EXECUTION_PARAMS, partita_run, partita_step, partita_plan, partita_node,
                partita_partition, partita_attempt, partita_schedule, partita_audit;
            exit;
        exception when lock_not_available then
            raise warning 'The migration waits for other transactions to let go of Partita''s tables';
            perform pg_sleep(1);
        end;
    end loop;
end $$;

alter table partita_step
    -- Which of the flow's visits to the step the execution belongs to, such as 'round#2/load#1'.
    add column visit          text,
    -- The context of a failed execution as its listeners left it. Spring Batch's row keeps the last checkpoint.
    add column failed_context text,
    -- It had completed, and is to run again because an operator has redone or rerun some of its partitions.
    add column reopened       boolean not null default false;

create index partita_step_child on partita_step (child_run) where child_run is not null;

alter table partita_run
    -- The check gains one status.
    drop constraint partita_run_status_check,
    add constraint partita_run_status_check
        check (status in ('STARTED', 'STOPPING', 'COMPLETED', 'STOPPED', 'FAILED', 'ABANDONED')),
    add column abandoned_for  text,
    add column replaces       bigint,
    add column idle_millis    bigint not null default 0, -- between its ends and its restarts
    add column replaced_by    bigint,
    -- The first step that has been reopened since the run last completed. The completed steps before it do not start again.
    add column corrected_from bigint,
    add column pinned_version text,
    add column deadline       timestamptz,
    add column late           boolean; -- null until the deadline has passed

create index partita_run_deadline on partita_run (deadline) where late is null and deadline is not null;

-- The business keys of a job's runs. A row outlives its run.
create table partita_run_key (
    job       text collate "C" not null,
    names     text collate "C" not null, -- of the parameters that made the key when the row was written
    run_id    bigint           not null,
    digest    text collate "C", -- of their values; null if the run lacks one
    abandoned boolean          not null,
    primary key (job, names, run_id)
);

create index partita_run_key_digest on partita_run_key (job, names, digest);

alter table partita_partition
    -- The context as the partitioner made it. It is kept only if the step has an undo.
    add column planned_context text,
    add column redos           integer not null default 0,
    add column undoing         boolean not null default false,
    -- Its attempt is to end at the next checkpoint, so that the manager can split it.
    add column split_requested boolean not null default false,
    -- Other partitions have the rest of its work, so it must read no more.
    add column split           boolean not null default false,
    add column split_from      bigint,
    add column split_into      bigint[];

alter table partita_attempt
    add column job_execution_id bigint, -- whose parameters it had
    add column undo             boolean not null default false,
    -- A redo moves the counts here, so that no sum has them.
    add column undone_counts    bigint[],
    add column version          text; -- of the worker's application

-- Building it blocks the workers. After millions of partitions, create it beforehand with CONCURRENTLY.
create index if not exists partita_attempt_worker on partita_attempt (worker, partition_id);

alter table partita_schedule
    add column calendar        text,
    add column deadline_millis bigint, -- after each firing's time
    add column reported_missed timestamptz; -- the last firing that was reported because no manager had the job

alter table partita_audit
    add column description text,
    add column run_id      bigint, -- outlives the run
    add column reason      text,
    add column refusal     text,
    -- False from just before a change is tried until its outcome is known.
    add column settled     boolean not null default true;

-- The answers of a run's deciders.
create table partita_decision (
    run_id     bigint not null references partita_run on delete cascade,
    id         bigint generated always as identity,
    after_step bigint not null, -- the run's latest step execution at that time, or 0
    name       text   not null,
    visit      text   not null,
    answer     text, -- null while a correction has the decider asked again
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

-- A step execution whose checkpoint is in a business database, in the row of partita_step_checkpoint with this id.
create table partita_open_checkpoint (
    id                uuid primary key,
    run_id            bigint not null references partita_run on delete cascade,
    step_execution_id bigint not null,
    partition_id      bigint, -- null for a step on a manager
    attempt           integer,
    copied            bigint not null default 0, -- the last checkpoint that a manager has copied to the ledger
    step              text   not null,
    route             text   not null, -- the lookup key of a routing DataSource
    waiting_for       text, -- why it has not been closed, although its owner is lost
    check ((partition_id is null) = (attempt is null))
);
create index partita_open_checkpoint_run on partita_open_checkpoint (run_id);
create index partita_open_checkpoint_partition on partita_open_checkpoint (partition_id);

-- The output files of a plan. Two partitions with the same file would replace each other's.
create table partita_file (
    plan_id      bigint           not null references partita_plan on delete cascade,
    partition_id bigint           not null,
    path         text collate "C" not null,
    primary key (plan_id, path)
);

create table partita_warning (
    run_id bigint not null references partita_run on delete cascade,
    step   text   not null,
    text   text   not null,
    primary key (run_id, step, text)
);

-- The oid that this table had when the node last renewed its lease. In a restored copy it differs, and so tells the
-- copy's managers that the node is not theirs.
alter table partita_node add column table_oid oid;

alter table partita_node add column version text; -- of its application

-- The versions of the workers that have claimed partitions of a plan.
create table partita_plan_version (
    plan_id bigint not null references partita_plan on delete cascade,
    version text   not null,
    primary key (plan_id, version)
);

-- An event, stored by the statement that makes the change it reports. A manager replaces it by its deliveries.
create table partita_event (
    number bigint generated always as identity primary key,
    id     uuid        not null default gen_random_uuid(),
    at     timestamptz not null default now(),
    type   text        not null,
    data   jsonb       not null -- for an event of a run, that run's row
);

-- An event that one receiver has yet to accept.
create table partita_delivery (
    id       bigint generated always as identity primary key,
    event_id uuid        not null,
    at       timestamptz not null,
    due_at   timestamptz not null default now(),
    attempts integer     not null default 0,
    type     text        not null,
    receiver text        not null,
    payload  text        not null,
    node_id  text, -- the manager that is sending it
    error    text
);

create index partita_delivery_due on partita_delivery (receiver, due_at);

-- The console's logins in the -exec jar, with the columns that Spring Session asks for.
create table partita_session (
    primary_id            char(36) primary key,
    session_id            char(36) not null unique,
    creation_time         bigint   not null,
    last_access_time      bigint   not null,
    max_inactive_interval integer  not null,
    expiry_time           bigint   not null,
    principal_name        text
);

create index partita_session_expiry on partita_session (expiry_time);

create table partita_session_attributes (
    session_primary_id char(36) not null references partita_session on delete cascade,
    attribute_name     text     not null,
    attribute_bytes    bytea    not null,
    primary key (session_primary_id, attribute_name)
);

-- These four zones are also abbreviations, which AT TIME ZONE prefers, and which have no summer time. With a colon
-- before it, the name means the zone.
alter table partita_plan alter column time_zone set default
    case when upper(current_setting('TimeZone')) in ('CET', 'EET', 'MET', 'WET') then ':' else '' end
        || current_setting('TimeZone');

-- This table of Spring Batch's has no primary key, so a publication would refuse the purge's deletes from it.
do $$
begin
    if (select relreplident = 'd' and not exists (select from pg_index where indrelid = pg_class.oid and indisprimary)
        from pg_class where oid = '${prefix}JOB_EXECUTION_PARAMS'::regclass) then
        alter table ${prefix}JOB_EXECUTION_PARAMS replica identity full;
    end if;
end $$;
