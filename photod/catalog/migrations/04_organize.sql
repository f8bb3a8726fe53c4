-- What the XMP and Google Takeout files beside a photo say. The last three columns are JSON arrays.
create table sidecar_facts (
    file_id integer primary key references files on delete cascade,
    date text,
    date_source text,
    lat real,
    lon real,
    captions text not null,
    keywords text not null,
    faces text not null
);

-- When and where each picture was taken, by the best evidence there is, and its place in a sequence. Among copies,
-- one leads: it alone is in a sequence and in `words`, and the others follow it into its event.
create table timeline (
    picture_id integer primary key references pictures,
    lead_id integer,  -- null for a lead
    date text,  -- ISO, as precise as is known
    date_source text,
    lat real,
    lon real,
    stream integer,  -- 0 where the time of day is known; else a hash of the folder and the date
    moment real,  -- seconds on the local clock in stream 0; else 0
    position text,  -- sorts as the file's name does
    event_id integer
);
create index timeline_in_order on timeline (stream, moment, position) where stream is not null;
create index timeline_by_lead on timeline (lead_id) where lead_id is not null;
create index timeline_by_event on timeline (event_id);

create index trash_by_keeper on trash (keeper_id) where state = 'deleted';

-- The rowid is a lead's picture id. Tags, annotations and event names are matched in their own tables.
create virtual table words using fts5 (
    names, captions, faces, type, colour, composition,
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* So'", columnsize = 0
);

create table events (
    id integer primary key autoincrement,
    founder_id integer,  -- the cluster that holds this picture keeps this id
    default_name text not null default '',
    first_date text,
    last_date text,
    cover_id integer,
    stale integer not null default 1  -- the four columns above are to be worked out again
);
create index events_by_founder on events (founder_id);
create index events_stale on events (id) where stale;

-- What the user decided. In each table, `words` is the text as search compares it.
create table user_dates (picture_id integer primary key references pictures, date text not null);

-- The pictures of every event that the user has edited. A photo that arrives later joins the event of the nearest
-- pinned picture in its cluster, unless that one was moved there and so does not attract.
create table event_pins (
    picture_id integer primary key references pictures,
    event_id integer not null,
    attracts integer not null
);
create index event_pins_by_event on event_pins (event_id);

create table event_names (event_id integer primary key, name text not null, words text not null);

create table annotations (
    id integer primary key autoincrement,
    picture_id integer references pictures,
    event_id integer check ((event_id is null) != (picture_id is null)),
    level text not null,
    text text not null,
    words text not null
);
create unique index annotations_by_picture on annotations (picture_id, level, text) where picture_id is not null;
create unique index annotations_by_event on annotations (event_id, level, text) where event_id is not null;

create trigger inherit_organisation instead of insert on successions begin
    insert or ignore into user_dates select new.heir, date from user_dates where picture_id = new.source;
    insert or ignore into event_pins select new.heir, event_id, attracts from event_pins where picture_id = new.source;
    insert or ignore into annotations (picture_id, level, text, words)
    select new.heir, level, text, words from annotations where picture_id = new.source order by id;
end;

-- Three stages are owed in turn, and each leads to the next: 'sidecar' reads the files beside a picture, 'index'
-- writes its rows in `timeline` and `words`, and 'event' clusters its surroundings.
create trigger index_new_file after insert on files begin
    insert into pending values ('sidecar', new.picture_id) on conflict do nothing;
end;
create trigger index_changed_file after update of path, picture_id on files
when old.path != new.path or old.picture_id != new.picture_id begin
    insert into pending values ('index', old.picture_id), ('sidecar', new.picture_id) on conflict do nothing;
end;
create trigger index_forgotten_file after delete on files begin
    insert into pending values ('index', old.picture_id) on conflict do nothing;
end;
create trigger index_described_again after update of described_rotation on pictures begin
    insert into pending values ('index', new.id), ('event', new.id) on conflict do nothing;
end;
create trigger index_new_copy after insert on pairs when new.kind = 'copy' begin
    insert into pending values ('index', new.a), ('index', new.b) on conflict do nothing;
end;
create trigger index_withdrawn_copy after delete on pairs when old.kind = 'copy' begin
    insert into pending values ('index', old.a), ('index', old.b) on conflict do nothing;
end;
create trigger index_new_verdict after insert on verdicts when new.verdict = 'different' begin
    insert into pending values ('index', new.a), ('index', new.b) on conflict do nothing;
end;
create trigger index_withdrawn_verdict after delete on verdicts when old.verdict = 'different' begin
    insert into pending values ('index', old.a), ('index', old.b) on conflict do nothing;
end;
create trigger index_new_date after insert on user_dates begin
    insert into pending values ('index', new.picture_id) on conflict do nothing;
end;
create trigger index_withdrawn_date after delete on user_dates begin
    insert into pending values ('index', old.picture_id) on conflict do nothing;
end;
create trigger cluster_new_pin after insert on event_pins begin
    insert into pending values ('event', new.picture_id) on conflict do nothing;
end;
create trigger cluster_withdrawn_pin after delete on event_pins begin
    insert into pending values ('event', old.picture_id) on conflict do nothing;
end;
create trigger name_event_by_new_tag after insert on tags begin
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = new.picture_id);
end;
create trigger name_event_by_lost_tag after delete on tags begin
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = old.picture_id);
end;
create trigger name_event_by_new_correction after insert on user_tags begin
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = new.picture_id);
end;
create trigger name_event_by_withdrawn_correction after delete on user_tags begin
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = old.picture_id);
end;

create view photos as
select
    f.id, f.path, p.sha256, p.width, p.height, p.taken_at,
    coalesce(t.date, p.taken_at) as date,
    coalesce(t.date_source, iif(p.taken_at is null, null, 'exif')) as date_source,
    p.lat, p.lon, p.camera,
    coalesce(u.degrees, p.detected_rotation) as rotation,
    case
        when u.degrees is not null then 'user'
        when p.detected_rotation = 0 and json_extract(p.metadata, '$.camera_oriented') then 'camera'
        else 'detected'
    end as rotation_source,
    f.status, f.size, json_extract(p.metadata, '$.format') as format, p.sharpness, f.picture_id
from files f
join pictures p on p.id = f.picture_id
left join user_rotations u on u.picture_id = p.id
left join timeline t on t.picture_id = p.id;

create view photo_events as
select e.id as event_id, coalesce(n.name, e.default_name) as name, f.path, f.picture_id = e.cover_id as cover
from files f
join timeline t using (picture_id)
join events e on e.id = t.event_id
left join event_names n on n.event_id = e.id
where f.status = 'present';

create view photo_annotations as
select f.path, a.level, a.text, 'photo' as source
from annotations a cross join files f using (picture_id)
where f.status = 'present'
union all
select f.path, a.level, a.text, 'event'
from annotations a cross join timeline t using (event_id) cross join files f on f.picture_id = t.picture_id
where f.status = 'present';

create view photo_words as
select f.path, w.words, w.names, w.captions, w.faces, w.type, w.colour, w.composition
from words w
join timeline t on t.picture_id = w.rowid or t.lead_id = w.rowid
join files f on f.picture_id = t.picture_id
where f.status = 'present';
