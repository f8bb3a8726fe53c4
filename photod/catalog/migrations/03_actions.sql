-- What the user's commands did, newest last. Undoing an action removes it.
create table actions (
    id integer primary key autoincrement,
    description text not null,
    done_at text not null default (strftime('%Y-%m-%dT%H:%M:%S', 'now', 'localtime'))
);

-- Rows of the tables of decisions, as JSON objects. Null before an insert and after a delete.
create table row_changes (
    id integer primary key,
    action_id integer not null references actions on delete cascade,
    table_name text not null,
    old_row text,
    new_row text
);
create index row_changes_by_action on row_changes (action_id);

-- A row is committed as 'leaving', 'returning' or 'deleting' before the disk is touched. After a kill, the disk
-- says which way it went. While a photo is in the trash, its row in `files` has the trash path.
create table trash (
    id integer primary key autoincrement,
    state text not null check (state in ('leaving', 'trashed', 'returning', 'returned', 'deleting', 'deleted')),
    original_path text not null,
    trash_path text not null,
    sha256 text not null,
    size integer not null,
    picture_id integer references pictures,  -- null for a video or sidecar
    companion_of integer references trash on delete cascade,
    keeper_id integer not null references pictures,
    keeper_path text not null,  -- where it was then; it is looked for by picture
    picked integer not null,  -- a person gave it up, so the keeper need not hold all that it holds
    trashed_at text not null default (strftime('%Y-%m-%dT%H:%M:%S', 'now', 'localtime')),
    trashed_by integer references actions on delete set null,
    restored_by integer references actions on delete set null
);
create index trash_by_state on trash (state);
create index trash_by_picture on trash (picture_id);
create index trash_by_photo on trash (companion_of);
create index trash_by_action on trash (trashed_by);
create index trash_by_restoring_action on trash (restored_by);

create view trashed_files as
select f.id as file_id, t.picture_id, t.original_path, t.trash_path, t.keeper_id, t.keeper_path, t.size, t.trashed_at
from trash t left join files f on f.path = t.trash_path
where t.state = 'trashed';

-- Files that were rewritten, committed before the file is replaced. The hashes say whether it was.
create table rewrites (
    id integer primary key autoincrement,
    action_id integer references actions on delete set null,
    path text not null,
    old_sha256 text,  -- null where there was no file
    new_sha256 text not null,
    old_mtime_ns integer,
    reversal blob not null  -- what turns the new bytes back into the old
);
create index rewrites_by_action on rewrites (action_id);
create index rewrites_by_hash on rewrites (old_sha256);

-- Groups passed over in the review that is under way.
create table skipped_groups (group_id integer primary key);

-- Identical files that were all to be kept still are when each has been saved again in the same way.
create trigger inherit_keeping_identical_files instead of insert on successions begin
    insert or ignore into verdicts
    select new.heir, new.heir, verdict from verdicts
    where a = new.source and b = new.source
        and not exists (select 1 from pairs where a = min(new.source, new.heir) and b = max(new.source, new.heir));
end;
