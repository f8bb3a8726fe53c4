-- A file that is read again gets its tags from the heads alone, so the second opinion is owed once more.
create trigger retag_when_read_again after insert on summaries begin
    insert into pending select 'retag', picture_id from word_embeddings where picture_id = new.picture_id
    on conflict do nothing;
end;
