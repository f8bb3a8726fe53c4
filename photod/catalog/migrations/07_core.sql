alter table pictures rename column gist to colour_layout;
alter table pictures rename column glance to miniature;
alter table pictures add column duration real;  -- in seconds for a video; null for a still
alter table passes rename to retag_jobs;

-- Inheritance is catalog/inheritance.py's job. Dropping the view drops its triggers.
drop view successions;
alter table heirs rename column heir to target;
alter table heirs rename to inheritances;

-- Every stored result of an analyser was made by this version of it: see pipeline/analysers.py.
create table analysers (name text primary key, version text not null) without rowid;
insert into analysers values ('metadata', '1'), ('features', '1'), ('pairs', '1');

-- The owed work that this connection is to do. A temporary view of the same name narrows it: see catalog/pending.py.
create view due_work as select stage, picture_id from pending;

-- The files that `import` has filed, and where each came from.
create table imports (
    id integer primary key autoincrement,
    action_id integer references actions on delete set null,
    sha256 text not null,
    source_path text not null,
    target_path text not null
);
create index imports_by_hash on imports (sha256);
create index imports_by_action on imports (action_id);
