import click

from photod.cli._options import with_config, with_output
from photod.config import Config


@click.command("status")
@click.option("--problems", is_flag=True, help="List the files that could not be read, with the cause.")
@with_output
@with_config
def command(config: Config, problems: bool, output: str) -> None:
    """Show counts, backlog, problems, models and the daemon."""
    from photod.catalog import groups, model_versions, overview
    from photod.catalog.database import open_catalog
    from photod.service.lock import running_daemon
    from photod.ui.learning import model_facts
    from photod.ui.listing import write_facts, write_rows
    from photod.ui.summary import backlog_summary, groups_summary

    with open_catalog(config.catalog) as catalog:
        if problems:
            rows = ({"path": path, "reason": reason} for path, reason in overview.problems(catalog))
            write_rows(rows, ("path", "reason"), output)
            return
        counts, totals, backlog = overview.counts(catalog), groups.totals(catalog), overview.backlog(catalog)
        features, daemon = catalog.setting("features"), running_daemon(config.catalog)
        made = model_versions.newest_first(catalog)
    if output != "text":
        row = {"catalog": config.catalog, "daemon_pid": daemon, "features": features, **counts}
        row |= {f"{kind}_groups": count for kind, (count, _) in totals.items()}
        row |= {"backlog": backlog.files, "seconds_left": backlog.seconds_left}
        row["model_version"] = next((version.id for version in made if version.state == "active"), 0)
        write_rows([row], list(row), output)
        return
    absent = [f"{counts[status]:,} {status}" for status in ("missing", "trashed") if counts[status]]
    write_facts(
        [
            ("catalog", config.catalog),
            ("daemon", "not running" if daemon is None else f"running, process {daemon}"),
            ("photos", [f"{counts['photos']:,}", *absent]),
            ("duplicates", groups_summary(totals)),
            ("backlog", backlog_summary(backlog)),
            ("problems", f"{counts['problems']:,}; list them with --problems" if counts["problems"] else "none"),
            ("features", features),
            *model_facts(made),
        ]
    )
