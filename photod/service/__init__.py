"""The daemon: watching folders, waiting for files to settle, the schedule, and systemd."""
