-- A picture is compared with those that have a lower serial, so each pair is tried once.
create table fingerprints (
    serial integer primary key autoincrement,
    picture_id integer not null unique references pictures,
    fingerprint blob not null
);
create trigger match_when_described after insert on fingerprints begin
    insert into pending values ('match', new.picture_id) on conflict do nothing;
end;

create table pairs (
    a integer not null references pictures,
    b integer not null references pictures check (a < b),
    kind text,  -- copy, edit or retake; null while provisional, or once retraining has ruled it out
    score real not null,
    change text not null,
    turn integer not null,  -- clockwise degrees from a to b
    measures text not null,  -- JSON: what the retake decision was given
    provisional integer not null,  -- a file was out of reach, so the pair is judged again when both are there
    primary key (a, b)
) without rowid;
create index pairs_by_b on pairs (b);
create index pairs_provisional on pairs (a) where provisional;

-- a = b is a verdict on a picture's identical files.
create table verdicts (
    a integer not null references pictures,
    b integer not null references pictures check (a <= b),
    verdict text not null check (verdict in ('duplicate', 'keep', 'different')),
    primary key (a, b)
) without rowid;
create index verdicts_by_b on verdicts (b);
create trigger inherit_verdicts instead of insert on successions begin
    insert or ignore into verdicts
    select min(new.heir, other), max(new.heir, other), verdict
    from (
        select b as other, verdict from verdicts where a = new.source
        union select a, verdict from verdicts where b = new.source
    )
    -- Identical files that are all to be kept say nothing of a later copy, only of one of them saved again.
    where other != new.heir and (other != new.source or not exists (
        select 1 from pairs where a = min(new.source, new.heir) and b = max(new.source, new.heir)
    ));
end;

-- The keepers that the user picked. Where two meet in one group, the later wins.
create table chosen_keepers (
    id integer primary key autoincrement,
    kind text not null check (kind in ('copy', 'similar')),
    picture_id integer not null references pictures,
    file_id integer,
    unique (picture_id, kind)
);
create trigger inherit_choice instead of insert on successions begin
    insert or ignore into chosen_keepers (kind, picture_id, file_id)
    select kind, new.heir, file_id from chosen_keepers c
    where picture_id = new.source
        and (kind = 'similar' or exists (select 1 from files where id = c.file_id and picture_id = new.heir));
end;

create table groups (
    id integer primary key,
    kind text not null check (kind in ('copy', 'similar')),
    keeper_id integer not null,
    reason text not null,
    spare_bytes integer not null
);
create index groups_by_gain on groups (kind, spare_bytes desc);

create table members (
    group_id integer not null references groups on delete cascade,
    file_id integer not null,
    picture_id integer not null,
    primary key (group_id, file_id)
) without rowid;
create index members_by_picture on members (picture_id);

-- Inserting here asks for a picture's groups to be worked out again.
create view regroupings as select null as picture_id where false;
create trigger regroup instead of insert on regroupings begin
    insert into pending values ('group', new.picture_id) on conflict do nothing;
end;
create trigger regroup_new_file after insert on files begin
    insert into regroupings values (new.picture_id);
end;
create trigger regroup_changed_file after update of path, picture_id, status, device, inode on files begin
    insert into regroupings values (old.picture_id), (new.picture_id);
end;
create trigger regroup_forgotten_file after delete on files begin
    insert into regroupings values (old.picture_id);
end;
create trigger regroup_new_pair after insert on pairs begin
    insert into regroupings values (new.a), (new.b);
end;
create trigger regroup_withdrawn_pair after delete on pairs begin
    insert into regroupings values (old.a), (old.b);
end;
create trigger regroup_new_verdict after insert on verdicts begin
    insert into regroupings values (new.a), (new.b);
end;
create trigger regroup_withdrawn_verdict after delete on verdicts begin
    insert into regroupings values (old.a), (old.b);
end;
create trigger regroup_new_choice after insert on chosen_keepers begin
    insert into regroupings values (new.picture_id);
end;
create trigger regroup_withdrawn_choice after delete on chosen_keepers begin
    insert into regroupings values (old.picture_id);
end;

create view duplicate_pairs as
select x.path as path_a, y.path as path_b, 'exact' as kind, 1.0 as score, 'none' as change
from files x join files y on y.picture_id = x.picture_id and x.path < y.path
where x.status = 'present' and y.status = 'present' and (x.device, x.inode) != (y.device, y.inode)
union all
select min(x.path, y.path), max(x.path, y.path), p.kind, p.score, p.change
from pairs p
join files x on x.picture_id = p.a and x.status = 'present'
join files y on y.picture_id = p.b and y.status = 'present'
where p.kind is not null
    and not exists (select 1 from verdicts v where v.a = p.a and v.b = p.b and v.verdict = 'different');

create view duplicate_groups as
select g.id as group_id, g.kind, f.path, f.id = g.keeper_id as keeper, iif(f.id = g.keeper_id, g.reason, null) as reason
from groups g
join members m on m.group_id = g.id
join files f on f.id = m.file_id
where f.status = 'present';
