-- Pairs that grouping wants compared, since the keeper of part of a burst may be alike with the rest of it too.
-- A row that is done stays, so that the same two are not asked about again.
create table burst_pairs (
    a integer not null references pictures on delete cascade,
    b integer not null references pictures on delete cascade check (a < b),
    done integer not null default 0,
    primary key (a, b)
) without rowid;
create index burst_pairs_by_b on burst_pairs (b);
create index burst_pairs_owed on burst_pairs (a) where not done;

create trigger regroup_tried_burst_pair after update of done on burst_pairs begin
    insert into regroupings values (new.a);
end;
