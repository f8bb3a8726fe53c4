"""Model versions and taught tags, as they are printed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from photod.text import counted
from photod.ui.listing import write_facts, write_rows

if TYPE_CHECKING:
    from photod.catalog.model_versions import ModelVersion
    from photod.catalog.taught import Taught

_TRIAL = ("head", "held_back", "before", "after", "general_before", "general_after", "outcome")
_TAUGHT = ("tag", "examples", "counter_examples", "found", "expected_precision", "expected_recall", "methods")
_SHOWN_IN_STATUS = 4
_ENOUGH = 5  # examples


def model_facts(versions: Sequence[ModelVersion]) -> list[tuple[str, object]]:
    """For `status`: the version in force, and the newest ones."""
    active = next((version for version in versions if version.state == "active"), None)
    shown = [version for place, version in enumerate(versions) if place < _SHOWN_IN_STATUS or version is active]
    return [
        ("models", f"version {active.id}" if active else "original, not retrained"),
        *((f"version {version.id}", _summary(version)) for version in shown),
    ]


def _summary(version: ModelVersion) -> str:
    trials = [trial for trial in version.trials if trial["outcome"] == "better"] or version.trials
    scores = ", ".join(f"{trial['head']} {trial['before']:.0f}% to {trial['after']:.0f}%" for trial in trials)
    return f"{version.state}, made {version.made_at[:10]}; right on held-back corrections: {scores}"


def write_versions(versions: Iterable[ModelVersion], output: str) -> None:
    rows = (
        {"version": version.id, "made_at": version.made_at, "state": version.state, **trial}
        for version in versions
        for trial in version.trials
    )
    write_rows(rows, ("version", "made_at", "state", *_TRIAL), output)


def write_trials(trials: Iterable[Mapping[str, Any]]) -> None:
    rows = [
        {
            "head": trial["head"],
            "held back": trial["held_back"],
            "right on them": f"{trial['before']}% to {trial['after']}%",
            "right in general": f"{trial['general_before']}% to {trial['general_after']}%",
            "update": trial["outcome"],
        }
        for trial in trials
    ]
    write_rows(rows, list(rows[0]), "text")


def write_taught_tags(tags: Iterable[Taught], output: str) -> None:
    rows = (asdict(tag) | ({} if output == "json" else {"methods": _methods(tag)}) for tag in tags)
    write_rows(rows, _TAUGHT, output)


def write_taught(tag: Taught, unsure: Sequence[tuple[Path, float]], output: str, unindexed: int) -> None:
    if output == "text":
        samples = [counted(tag.examples, "example"), counted(tag.counter_examples, "counter-example")]
        expected = [
            *([f"about {tag.expected_precision:.0%} of those to be right"] if tag.expected_precision else []),
            *([f"to find about {tag.expected_recall:.0%} of such photos"] if tag.expected_recall else []),
        ]
        advice = []
        if tag.examples < _ENOUGH and "words" not in tag.methods:
            advice.append(f"give {_ENOUGH} examples or more, unlike each other")
        if unindexed:
            advice.append(f"run `photod index`: it judges {counted(unindexed, 'photo')} far better then")
        write_facts(
            [
                ("tag", tag.tag),
                ("taught by", samples[: 1 + bool(tag.counter_examples)]),
                ("method", _methods(tag)),
                ("found", counted(tag.found, "more photo")),
                ("expects", ", and ".join(expected)),
                ("advice", "; ".join(advice)),
            ]
        )
        if unsure:
            print("\nLeast sure of these. Teach them as examples, or with --not:")
    rows = ({"confidence": chance, "tagged": chance >= 0.5, "path": path} for path, chance in unsure)
    write_rows(rows, ("confidence", "tagged", "path"), output)


def _methods(tag: Taught) -> str:
    return "; ".join(f"{node}: {method}" for node, method in tag.methods.items())
