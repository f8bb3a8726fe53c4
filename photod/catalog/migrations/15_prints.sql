-- The prints that were found on a scanned sheet, numbered from 1 in reading order: see prints/outline.py.
create table prints (
    picture_id integer not null references pictures,
    number integer not null,
    x real not null,
    y real not null,
    width real not null,
    height real not null,
    skew real not null,
    rotation integer not null,  -- the clockwise turn that sets it upright once it is straight
    summary blob not null,
    grid blob not null,
    fingerprint blob not null,
    word_embedding blob,  -- the first print's is also the sheet's own
    primary key (picture_id, number)
);
create index prints_by_number on prints (number, picture_id);

-- The prints that `split` has written, by the hash of each file.
create table cut_prints (
    sheet_id integer not null references pictures,
    number integer not null,
    sha256 text not null,
    primary key (sheet_id, number)
) without rowid;
create index cut_prints_by_hash on cut_prints (sha256);

create view sheets as
select f.path, count(*) as prints, count(c.number) as cut
from prints p
cross join files f on f.picture_id = p.picture_id and f.status = 'present'
left join cut_prints c on c.sheet_id = p.picture_id and c.number = p.number
group by f.id;
