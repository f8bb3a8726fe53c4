-- A taught tag's examples and counter-examples are its rows in user_tags.
create table taught_tags (
    tag text primary key,
    rule blob not null,
    methods text not null,  -- JSON: by node, the features and classifier that were picked
    recall real,  -- as expected from its examples
    library integer not null  -- how many pictures the catalog held when it was learned
);

-- In shares of the picture as displayed. Copies do not inherit boxes, or one example would count twice.
create table taught_boxes (
    id integer primary key autoincrement,
    tag text not null,
    picture_id integer not null references pictures,
    part text not null,
    left_edge real not null,
    top_edge real not null,
    right_edge real not null,
    bottom_edge real not null
);
create index taught_boxes_by_tag on taught_boxes (tag, picture_id);
create index user_tags_by_name on user_tags (tag);

-- Pictures that fell just short of a taught tag.
create table near_misses (
    tag text not null,
    picture_id integer not null references pictures,
    confidence real not null,
    primary key (tag, picture_id)
) without rowid;

-- How far each taught tag has been applied, by the serials of fingerprints; new arrivals lie beyond. The tag '' stands
-- for the heads and the retake decision, and is here only while the catalog catches up with a change to them.
-- Starting again gives a new id, by which a process knows that its rule is out of date.
create table passes (id integer primary key autoincrement, tag text not null unique, serial integer not null);

create trigger pass_when_taught after insert on taught_tags begin
    insert into passes (tag, serial) values (new.tag, 0);
end;
create trigger pass_when_refined after update of rule on taught_tags when new.rule != old.rule begin
    delete from passes where tag = new.tag;
    insert into passes (tag, serial) values (new.tag, 0);
end;
create trigger untag_when_forgotten after delete on taught_tags begin
    delete from passes where tag = old.tag;
    delete from near_misses where tag = old.tag;
    delete from tags where tag = old.tag and source = 'taught';
end;

-- Each attempt at retraining. The newest accepted one of the current origin is in force.
create table model_versions (
    id integer primary key autoincrement,
    origin text not null,  -- a hash of the shipped or configured models that it was derived from
    made_at text not null default (strftime('%Y-%m-%dT%H:%M:%S', 'now', 'localtime')),
    state text not null check (state in ('accepted', 'rejected', 'rolled back')),
    trials text not null,  -- JSON: the scores of each head that was tried
    learned text not null,  -- JSON: by head, the samples that it has seen
    heads blob,  -- null where rejected or rolled back
    decision blob
);

-- What the orientation head sees of a picture, as displayed and then turned clockwise. Kept only for its samples.
create table layouts (
    picture_id integer not null references pictures,
    degrees integer not null,
    origin text not null,
    layout blob not null,
    primary key (picture_id, degrees)
);
