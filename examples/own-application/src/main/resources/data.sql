-- Loan n earns n cents a day.
insert into loan select n, n * 100, 0.0365 from generate_series(1, 1000) n on conflict do nothing;
