-- SigLIP 2's vector for the upright picture: see features/word_embedding.py.
create table word_embeddings (picture_id integer primary key references pictures, embedding blob not null);

create trigger follow_word_embedding after insert on word_embeddings begin
    insert into pending values ('retag', new.picture_id) on conflict do nothing;
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = new.picture_id);
end;

-- What a taught tag shows, where the user has said so. Otherwise its name is tried.
create table taught_words (tag text primary key, words text not null);
-- How many pictures had a word embedding when the tag was learned from those; else 0.
alter table taught_tags add column indexed integer not null default 0;
