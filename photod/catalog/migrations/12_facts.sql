-- A sidecar's date is doubtful where it may only say when the file was made or uploaded.
alter table sidecar_facts add column date_is_doubtful integer not null default 0;

-- In stream 0, `moment` is now in seconds of UTC. A picture that does not know its zone takes that of a neighbour.
alter table timeline add column clock real;  -- seconds on the local clock; null where the local time is not known
alter table timeline add column utc_offset integer;  -- seconds; null where the picture does not know it
alter table timeline add column place_id integer;
create index timeline_with_zone on timeline (clock) where clock is not null and utc_offset is not null;
create index timeline_without_zone on timeline (clock) where clock is not null and utc_offset is null;
create index timeline_by_place on timeline (place_id) where place_id is not null;

create table places (
    id integer primary key,  -- a hash of the other columns
    district text,
    city text,
    region text,
    country text not null,
    names text not null  -- every name that finds it, as search compares them, each between bars
);

-- The text moves to an ordinary table, since the sqlite3 shell refuses a view over a virtual one.
create table picture_words (
    picture_id integer primary key,  -- a lead
    names text not null,
    captions text not null,
    faces text not null,
    type text not null,
    colour text not null,
    composition text not null,
    file_names text not null
);
insert into picture_words select rowid, *, '' from words;
drop view photo_words;
drop table words;
create virtual table words using fts5 (
    names, captions, faces, type, colour, composition, content = picture_words, content_rowid = picture_id,
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* So'", columnsize = 0
);
-- For parts of file names. Without positions it takes about a byte for each character, and answers GLOB.
create virtual table name_parts using fts5 (
    file_names, content = picture_words, content_rowid = picture_id,
    tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
insert into words (words) values ('rebuild');
insert into name_parts (name_parts) values ('rebuild');

create trigger index_new_import after insert on imports begin
    insert into pending select 'index', id from pictures where sha256 = new.sha256 on conflict do nothing;
end;
create trigger index_withdrawn_import after delete on imports begin
    insert into pending select 'index', id from pictures where sha256 = old.sha256 on conflict do nothing;
end;
insert or ignore into pending select distinct 'sidecar', picture_id from files;

-- Photos and videos together. Until a picture is in the timeline, the file's own date and place stand in.
create view media_files as
select
    f.id, f.path, p.sha256, p.width, p.height, p.taken_at,
    iif(t.picture_id is null, p.taken_at, t.date) as date,
    iif(t.picture_id is null and p.taken_at is not null, 'exif', t.date_source) as date_source,
    iif(t.picture_id is null, p.lat, t.lat) as lat,
    iif(t.picture_id is null, p.lon, t.lon) as lon,
    p.camera,
    coalesce(u.degrees, p.detected_rotation) as rotation,
    case
        when u.degrees is not null then 'user'
        when p.detected_rotation = 0 and json_extract(p.metadata, '$.camera_oriented') then 'camera'
        else 'detected'
    end as rotation_source,
    f.status, f.size, json_extract(p.metadata, '$.format') as format, p.sharpness, f.picture_id, p.duration
from files f
join pictures p on p.id = f.picture_id
left join user_rotations u on u.picture_id = p.id
left join timeline t on t.picture_id = p.id;

drop view photos;
create view photos as
select
    id, path, sha256, width, height, taken_at, date, date_source, lat, lon, camera, rotation, rotation_source,
    status, size, format, sharpness, picture_id
from media_files where duration is null;

drop view videos;
create view videos as
select path, sha256, width, height, duration, date, date_source, lat, lon, camera, status
from media_files where duration is not null;

create view photo_places as
select f.path, p.city, p.region, p.country, p.district
from files f
join timeline t using (picture_id)
join places p on p.id = t.place_id
where f.status = 'present';

create view photo_words as
select
    f.path,
    trim(w.names || ' ' || w.captions || ' ' || w.faces || ' ' || w.type || ' ' || w.colour || ' ' || w.composition)
        as words,
    w.names, w.captions, w.faces, w.type, w.colour, w.composition, w.picture_id as words_id
from picture_words w
join timeline t on t.picture_id = w.picture_id or t.lead_id = w.picture_id
join files f on f.picture_id = t.picture_id
where f.status = 'present';
