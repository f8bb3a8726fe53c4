alter table pictures rename column gist to colour_layout;
alter table pictures rename column glance to miniature;
alter table passes rename to retag_jobs;
