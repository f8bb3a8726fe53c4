-- Who inherited from whom, and the newest action at the time, so that undoing an action can reach what it led to.
create table heirs (
    source integer not null references pictures,
    heir integer not null references pictures,
    turn integer not null,
    last_action integer not null,
    primary key (source, heir)
) without rowid;
create trigger note_heir instead of insert on successions begin
    insert or replace into heirs select new.source, new.heir, new.turn, id from actions order by id desc limit 1;
end;
