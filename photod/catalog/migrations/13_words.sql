-- SigLIP 2's vector for the upright picture: see features/word_embedding.py.
create table word_embeddings (picture_id integer primary key references pictures, embedding blob not null);

create trigger follow_word_embedding after insert on word_embeddings begin
    insert into pending values ('retag', new.picture_id) on conflict do nothing;
    update events set stale = 1
    where not stale and id = (select event_id from timeline where picture_id = new.picture_id);
end;
