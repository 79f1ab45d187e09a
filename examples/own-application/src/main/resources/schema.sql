create table if not exists account (id bigint primary key, rate numeric);

-- These have no unique key, so that a chunk that was written twice would show.
create table if not exists movement (day date not null, account bigint not null, amount numeric not null);
create table if not exists accrual (
    day date not null, account bigint not null references account, balance numeric not null, interest numeric not null);
create table if not exists bill (day date not null, account bigint not null references account, amount numeric not null);

create index if not exists movement_account on movement (account, day);
create index if not exists accrual_day on accrual (day, account);
