-- At this rate, a balance of 100 earns a cent a day.
insert into account select n, 0.0365 from generate_series(1, 1000) n on conflict do nothing;
