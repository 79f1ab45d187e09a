alter table partita_run add later text;
