--liquibase formatted sql

--changeset host:loans
create table loan (id bigint primary key, owner text);
