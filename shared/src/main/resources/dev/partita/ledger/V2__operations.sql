-- What operators need beside the work itself.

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

-- The manager that is purging the run. Once this is set, the run cannot be restarted.
alter table partita_run add purger text check (purger is null or ended_at is not null);
create index partita_run_ended on partita_run (ended_at) where ended_at is not null;
