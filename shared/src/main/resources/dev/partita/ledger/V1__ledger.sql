-- Partita's ledger, for the JobRepository whose table prefix is ${prefix}.

-- One row. Its id is in every message and queue name, which keeps installations apart.
create table partita_ledger (
    id           uuid primary key default gen_random_uuid(),
    table_prefix text not null
);
insert into partita_ledger (table_prefix) values ('${prefix}');

-- One row for each process that has joined.
create table partita_node (
    id            text primary key,
    name          text        not null,
    status        text        not null check (status in ('UP', 'LOST', 'GONE')),
    manager       boolean     not null,
    pool          text, -- null unless the node is a worker
    steps         text[]      not null,
    slots         integer     not null,
    running       integer     not null,
    draining      boolean     not null,
    lease         interval    not null,
    started_at    timestamptz not null default now(),
    heartbeat_at  timestamptz not null default now(),
    -- An operator's orders, which the node picks up with its next heartbeat.
    ordered_slots integer check (ordered_slots > 0),
    ordered_drain boolean     not null default false
);

-- One row for each job instance, with the same id.
create table partita_run (
    id               bigint primary key,
    job              text        not null,
    status           text        not null check (status in ('STARTED', 'STOPPING', 'COMPLETED', 'STOPPED', 'FAILED')),
    owner            text        not null,
    epoch            integer     not null default 1,
    job_execution_id bigint      not null,
    -- The job execution that the last start or restart created. Later ones come from adoption.
    launch           bigint      not null,
    adoptions        integer     not null default 0, -- since the run last made progress
    paused           boolean     not null default false,
    max_concurrency  integer check (max_concurrency > 0),
    result           text,
    error            text,
    started_at       timestamptz not null default now(),
    ended_at         timestamptz,
    -- The manager that is purging the run. Once this is set, the run cannot be restarted.
    purger           text check (purger is null or ended_at is not null),
    check ((ended_at is null) = (status in ('STARTED', 'STOPPING'))),
    -- Makes the epoch a key, so that FOR KEY SHARE holds off an adoption and nothing else.
    unique (id, epoch)
);
create index partita_run_active on partita_run (id) where ended_at is null;
create index partita_run_ended on partita_run (ended_at) where ended_at is not null;
-- For the run list's filters. The collation keeps the second out of the plans of claims, which also test the status.
create index partita_run_job on partita_run (job, id);
create index partita_run_status on partita_run (status collate "C", id);

-- The step executions that ran on a manager.
create table partita_step (
    run_id            bigint  not null references partita_run on delete cascade,
    step_execution_id bigint  not null,
    handed_over       boolean not null default false, -- ended by an adoption, not by its own outcome
    child_run         bigint, -- the run that it launched, if it is a JobStep
    primary key (run_id, step_execution_id)
);

create table partita_plan (
    id          bigint generated always as identity primary key,
    run_id      bigint  not null references partita_run on delete cascade,
    step        text    not null,
    generation  integer not null,
    state       text    not null check (state in ('PLANNING', 'OPEN', 'HALTING', 'CLOSED')),
    launch      bigint  not null,
    worker_step text    not null,
    pool        text    not null,
    policy      text    not null,
    pinned      boolean not null, -- whether a partition that was dealt to a worker must wait for it
    members     text[]  not null default '{}',
    numbered    integer not null default 0,
    selective   boolean not null default false, -- an operator has chosen what the next restart runs
    -- Spring Batch stores local times. All of a plan's are the database's clock in this zone.
    time_zone   text    not null default current_setting('TimeZone'),
    unique (run_id, step, generation)
);
create index partita_plan_open on partita_plan (id) where state in ('OPEN', 'HALTING');

-- A partition's id is its plan's id * 100,000,000 + its number, so a plan is a range of every index.
-- The large tables have no foreign keys: checking them would cost as much as the write.
create table partita_partition (
    id                bigint primary key,
    plan_id           bigint  not null generated always as (id / 100000000) stored,
    step_execution_id bigint,
    job_execution_id  bigint,
    due_at            timestamptz,
    attempts          integer not null default 0,
    failures          integer not null default 0,
    takeovers         integer not null default 0,
    stop_requested    boolean not null default false,
    state             text    not null default 'WAITING'
        check (state in ('WAITING', 'QUEUED', 'RUNNING', 'RETURNED', 'COMPLETED', 'FAILED', 'STOPPED')),
    name              text    not null,
    node_id           text,
    finished          text, -- the exit code of its tasklet, once that has returned for the last time
    labels            jsonb,
    context           text, -- until the first dispatch moves it to a step execution
    check ((context is null) = (step_execution_id is not null)),
    check (state <> 'RUNNING' or node_id is not null)
);
create index partita_partition_unfinished on partita_partition (state, id) where state <> 'COMPLETED';

-- The search index of partita_partition.labels. It is apart, so that a change of state need not touch it.
create table partita_label (
    plan_id      bigint           not null,
    partition_id bigint           not null,
    key          text collate "C" not null,
    value        text collate "C" not null,
    primary key (plan_id, key, value, partition_id)
);

-- A domain is checked only when the column is set. A table's checks would be compiled anew for every chunk.
create domain partita_outcome as text check (value in ('COMPLETED', 'FAILED', 'STOPPED', 'DRAINED', 'LOST'));

create table partita_attempt (
    partition_id bigint      not null,
    number       integer     not null,
    rollbacks    integer     not null default 0,
    started_at   timestamptz not null default now(),
    ended_at     timestamptz,
    token        uuid        not null,
    progressed   boolean     not null default false,
    worker       text        not null,
    outcome      partita_outcome, -- null while it runs
    -- Read, written, filtered, commits, read skips, process skips, write skips.
    counts       bigint[]    not null default '{0,0,0,0,0,0,0}',
    -- A tasklet's last checkpoint is this row alone. The end of the attempt passes it on.
    finished     text,
    final_totals bigint[],
    exit_code    text,
    error        text,
    stack_trace  text,
    primary key (partition_id, number)
) with (fillfactor = 50); -- room for the fence to update a row in place

-- How many partitions of a plan are in each state: the sum over all sessions.
-- A session writes only its own rows, so counting never makes one wait for another.
create table partita_tally (
    plan_id    bigint  not null,
    session    integer not null,
    state      text    not null,
    partitions bigint  not null,
    primary key (plan_id, session, state)
);

create function partita_tally_inserted() returns trigger language plpgsql set search_path from current as $$
begin
    insert into partita_tally as tally
    select plan_id, pg_backend_pid(), state, count(*) from added group by plan_id, state
    on conflict (plan_id, session, state) do update set partitions = tally.partitions + excluded.partitions;
    return null;
end $$;

create function partita_tally_updated() returns trigger language plpgsql set search_path from current as $$
begin
    insert into partita_tally as tally
    select plan_id, pg_backend_pid(), state, sum(change)
    from (select plan_id, state, 1 as change from added union all select plan_id, state, -1 from removed) changes
    group by plan_id, state
    having sum(change) <> 0
    on conflict (plan_id, session, state) do update set partitions = tally.partitions + excluded.partitions;
    return null;
end $$;

create trigger inserted after insert on partita_partition
    referencing new table as added execute function partita_tally_inserted();
create trigger updated after update on partita_partition
    referencing old table as removed new table as added execute function partita_tally_updated();

-- The fence and the checkpoint, called inside each chunk's transaction. False means that the attempt has ended.
-- It is a function so that it can forbid table scans on the application's connection, where a plan that was
-- cached while the tables were small would be kept while they grow.
create function partita_checkpoint(
    partition_key bigint, attempt_number integer, attempt_token uuid, own bigint[],
    execution bigint, totals bigint[], zone text, exit_text text, short_text text, long_text text
) returns boolean language plpgsql set enable_seqscan = off as $$
begin
    update partita_attempt
    set counts = own, progressed = progressed or short_text is not null or exit_text is not null,
        finished = exit_text, final_totals = case when exit_text is not null then totals end
    where partition_id = partition_key and number = attempt_number and token = attempt_token and outcome is null;
    if not found then
        return false;
    end if;

    if exit_text is null then
        update ${prefix}STEP_EXECUTION
        set read_count = totals[1], write_count = totals[2], filter_count = totals[3], commit_count = totals[4],
            read_skip_count = totals[5], process_skip_count = totals[6], write_skip_count = totals[7],
            version = version + 1, last_updated = clock_timestamp() at time zone zone
        where step_execution_id = execution;
    end if;

    if short_text is not null then
        update ${prefix}STEP_EXECUTION_CONTEXT
        set short_context = short_text, serialized_context = long_text
        where step_execution_id = execution;
    end if;
    return true;
end $$;

-- A line's sequence is its attempt * 10,000,000,000 + its number in the attempt, so a gap tells of dropped lines.
create table partita_log (
    partition_id bigint      not null,
    sequence     bigint      not null,
    at           timestamptz not null,
    level        text        not null,
    logger       text        not null,
    message      text        not null,
    primary key (partition_id, sequence)
);

-- A request for a thread dump, and then the answer. The manager that asked deletes it.
create table partita_dump (
    id           bigint generated always as identity primary key,
    partition_id bigint      not null,
    asked_at     timestamptz not null default now(),
    node_id      text        not null,
    text         text
);
create index partita_dump_node on partita_dump (node_id);

-- The span of a run's launch, if it was sampled. Every other span of the run descends from it.
create table partita_trace (
    run_id   bigint primary key references partita_run on delete cascade,
    trace_id text not null,
    span_id  text not null
);

create table partita_schedule (
    id         bigint generated always as identity primary key,
    next_at    timestamptz not null,
    last_run   bigint,
    enabled    boolean     not null default true,
    job        text        not null,
    cron       text        not null,
    zone       text        not null,
    parameters text        not null,
    last_skip  text -- why the last firing started no run
);
create index partita_schedule_due on partita_schedule (next_at) where enabled;

create table partita_audit (
    id     bigint generated always as identity primary key,
    at     timestamptz not null default now(),
    login  text        not null,
    action text        not null
);
create index partita_audit_age on partita_audit (at);

-- Spring Batch indexes no foreign key. Without these, every launch would read the whole history.
-- Building one blocks writes to its table. On a long history, create them beforehand with CONCURRENTLY.
create index if not exists partita_batch_job_execution on ${prefix}JOB_EXECUTION (job_instance_id);
create index if not exists partita_batch_job_params on ${prefix}JOB_EXECUTION_PARAMS (job_execution_id);
create index if not exists partita_batch_step_execution on ${prefix}STEP_EXECUTION (job_execution_id, step_name);
