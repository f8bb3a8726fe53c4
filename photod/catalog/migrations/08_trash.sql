-- All three are null in rows from before this format.
alter table trash add column role text;  -- what a companion is to its photo
alter table trash add column given_up text;  -- JSON: what the person who picked the photo was told would be lost
alter table trash add column merged_path text;  -- the keeper's sidecar, if the photo's facts were written to it

-- Symbolic links to photos that a scan has met. One that has since gone or changed is passed over.
create table links (path text primary key, target_path text not null) without rowid;
create index links_by_target on links (target_path);
