-- Which of two copies has the better picture: see catalog.pairs.Better. Null where the files have not been compared.
alter table pairs add column better text;

-- The newest file at the end of each scan, and whenever the daemon came to rest. Files up to it arrived together.
create table arrivals (last_file_id integer primary key);
insert into arrivals select id from files order by id desc limit 1;
