create table settings (key text primary key, value) without rowid;

-- One row for each content hash ever seen. Rows are never deleted, so a decision keyed by id is keyed by content.
create table pictures (
    id integer primary key,
    sha256 text not null unique,
    width integer not null,
    height integer not null,
    taken_at text,
    clock real,  -- taken_at as seconds on the camera's own clock
    lat real,
    lon real,
    camera text,
    metadata text not null,  -- JSON: the other fields of media.metadata.Metadata, where not the default
    detected_rotation integer not null default 0,
    rotation_confidence real,
    described_rotation integer not null,  -- the turn at which the features were taken
    sharpness real not null,
    clipped real not null,
    glance blob not null,
    gist blob not null  -- colours and composition: features/gist.py
);
create index pictures_by_clock on pictures (clock) where clock is not null;

create table files (
    id integer primary key autoincrement,
    path text not null unique,
    folder text generated always as (rtrim(path, replace(path, '/', ''))),  -- with its closing slash
    picture_id integer not null references pictures,
    status text not null default 'present' check (status in ('present', 'missing', 'trashed')),
    size integer not null,
    mtime_ns integer not null,
    ctime_ns integer not null,
    device integer not null,
    inode integer not null,
    series integer,  -- a hash of the path without its number; IMG_7 and IMG_8 share it
    number integer
);
create index files_by_folder on files (folder);
create index files_by_picture on files (picture_id, status);
create index files_by_size on files (size, mtime_ns);
create index files_in_sequence on files (series, number) where series is not null;
create index files_absent on files (status) where status != 'present';

-- A file is tried again when its size or times differ from these. They are null where the fault may pass by itself.
create table failures (
    path text primary key,
    reason text not null,
    size integer,
    mtime_ns integer,
    ctime_ns integer
) without rowid;

create table sidecar_folders (path text primary key, checksum integer not null) without rowid;

create table summaries (picture_id integer primary key references pictures, summary blob not null);
create table grids (picture_id integer primary key references pictures, grid blob not null);

create table tags (
    picture_id integer not null references pictures,
    tag text not null,
    confidence real not null,
    source text not null,
    primary key (picture_id, tag)
) without rowid;
create index tags_by_name on tags (tag);

-- Work that is owed. Triggers add to it in the transaction that causes it, so a kill loses none.
create table pending (stage text not null, picture_id integer not null, primary key (stage, picture_id)) without rowid;

-- Inserting here passes the user's decisions from one picture to its copy or successor, which is the source turned
-- clockwise by `turn`. Each table of decisions has its own trigger on this view.
create view successions as select null as source, null as heir, null as turn where false;

create table user_rotations (picture_id integer primary key references pictures, degrees integer not null);
create trigger inherit_rotation instead of insert on successions begin
    insert or ignore into user_rotations
    select new.heir, (degrees - new.turn + 360) % 360 from user_rotations where picture_id = new.source;
end;
create trigger describe_when_rotated after insert on user_rotations begin
    insert into pending select 'describe', id from pictures
    where id = new.picture_id and described_rotation != new.degrees on conflict do nothing;
end;
create trigger describe_when_rotation_is_withdrawn after delete on user_rotations begin
    insert into pending values ('describe', old.picture_id) on conflict do nothing;
end;

create table user_tags (
    picture_id integer not null references pictures,
    tag text not null,
    present integer not null,  -- 0: the user removed it
    primary key (picture_id, tag)
) without rowid;
create trigger inherit_tags instead of insert on successions begin
    insert or ignore into user_tags select new.heir, tag, present from user_tags where picture_id = new.source;
end;

create view picture_tags as
select picture_id, tag, confidence, source from tags
where not exists (select 1 from user_tags u where u.picture_id = tags.picture_id and u.tag = tags.tag)
union all
select picture_id, tag, 1.0, 'user' from user_tags where present;

create view photo_tags as
select f.path, t.tag, t.confidence, t.source
from files f join picture_tags t using (picture_id)
where f.status = 'present';

create view problems as select path, reason from failures;
