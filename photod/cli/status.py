import click

from photod.cli._options import open_library, with_config, with_output
from photod.config import Config
from photod.text import counted
from photod.ui.listing import write_facts, write_rows
from photod.ui.summary import backlog_summary, card_summary, groups_summary


@click.command("status")
@click.option("--problems", is_flag=True, help="List the files that could not be read, with the cause.")
@with_output
@with_config
def command(config: Config, problems: bool, output: str) -> None:
    """Show counts, backlog, problems, models and the daemon."""
    from photod.ui.learning import model_facts

    with open_library(config) as library:
        if problems:
            rows = ({"path": path, "reason": reason} for path, reason in library.problems())
            write_rows(rows, ("path", "reason"), output)
            return
        status = library.status()
    counts, backlog, daemon = status.counts, status.backlog, status.daemon_pid
    if output != "text":
        row: dict[str, object] = {"catalog": status.catalog, "daemon_pid": daemon, "features": status.features}
        row |= counts
        row |= {f"{kind}_groups": count for kind, (count, _) in status.groups.items()}
        row |= {"backlog": backlog.files, "seconds_left": backlog.seconds_left, "unindexed": status.unindexed}
        row["sheets_to_split"] = status.sheets_to_split
        row["model_version"] = next((version.id for version in status.models if version.state == "active"), 0)
        row["safe_to_format"] = [card.path for card in status.cards if card.doubts == 0]
        write_rows([row], list(row), output)
        return
    absent = [f"{counts[state]:,} {state}" for state in ("missing", "trashed") if counts[state]]
    sheets = counted(status.sheets_to_split, "sheet")
    advice = "the daemon is at it" if daemon is not None else "run `photod index`"
    write_facts(
        [
            ("catalog", status.catalog),
            ("daemon", "not running" if daemon is None else f"running, process {daemon}"),
            ("photos", [f"{counts['photos']:,}", *absent]),
            ("videos", f"{counts['videos']:,}" if counts["videos"] else None),
            ("duplicates", groups_summary(status.groups)),
            ("backlog", backlog_summary(backlog)),
            ("not indexed", f"{counted(status.unindexed, 'photo')}; {advice}" if status.unindexed else None),
            *(("card", card_summary(card)) for card in status.cards),
            ("to split", f"{sheets} with several prints; run `photod split`" if status.sheets_to_split else None),
            ("problems", f"{counts['problems']:,}; list them with --problems" if counts["problems"] else "none"),
            ("features", status.features),
            *model_facts(status.models),
        ]
    )
