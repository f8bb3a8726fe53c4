create index pictures_that_are_videos on pictures (duration) where duration is not null;

create view videos as
select
    f.path, p.sha256, p.width, p.height, p.duration,
    coalesce(t.date, p.taken_at) as date,
    coalesce(t.date_source, iif(p.taken_at is null, null, 'exif')) as date_source,
    p.lat, p.lon, p.camera, f.status
from files f
join pictures p on p.id = f.picture_id
left join timeline t on t.picture_id = p.id
where p.duration is not null;
