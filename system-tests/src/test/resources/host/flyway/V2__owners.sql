alter table loan add owner text;
