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

-- The files that `import` has filed or found in the library, and where each came from. A row is committed before its
-- file is named, and marked as filed after. Only a command's own copies have an action.
create table imports (
    id integer primary key autoincrement,
    action_id integer references actions on delete set null,
    sha256 text not null,
    source_path text not null,
    target_path text not null,
    size integer not null default 0,
    is_filed integer not null default true,
    depth integer not null default 0  -- how many folders below the library's own the target lies
);
create index imports_by_hash on imports (sha256);
create index imports_by_action on imports (action_id) where action_id is not null;
create index imports_by_size on imports (size);
create index trash_by_size on trash (size);
create index trash_by_hash on trash (sha256);

-- The sources that `import --move` removed, committed before they go.
create table removed_sources (
    id integer primary key,
    action_id integer not null references actions on delete cascade,
    sha256 text not null,
    source_path text not null,
    root_path text not null,
    target_path text not null,
    mtime_ns integer not null,
    was_catalogued integer not null
);
create index removed_sources_by_action on removed_sources (action_id);

-- Spares a repeated import from reading its sources. `head` is a checksum of the first bytes.
create table source_hashes (
    size integer not null,
    mtime_ns integer not null,
    ctime_ns integer not null,
    head integer not null,
    sha256 text not null,
    primary key (size, mtime_ns, ctime_ns, head)
) without rowid;

-- What the daemon found on the cards that are mounted in an inbox. It holds while `state` is what it was.
create table cards (path text primary key, state text not null, files integer, doubts integer) without rowid;
