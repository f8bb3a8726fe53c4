"""Dataclasses whose fields are arrays, or such dataclasses: stacked, taken apart and stored without pickle."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray

Record = TypeVar("Record")


def to_arrays(record: Any, prefix: str = "") -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for field in dataclasses.fields(record):
        name, value = prefix + field.name, getattr(record, field.name)
        arrays.update(to_arrays(value, f"{name}.") if dataclasses.is_dataclass(value) else {name: value})
    return arrays


def from_arrays[Record](kind: type[Record], arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Record:
    def read(name: str, hint: Any) -> Any:
        return from_arrays(hint, arrays, f"{name}.") if dataclasses.is_dataclass(hint) else arrays[name]  # type: ignore[arg-type]

    return kind(**{name: read(prefix + name, hint) for name, hint in get_type_hints(kind).items()})


def stacked[Record](records: Sequence[Record]) -> Record:
    """One record whose arrays have a new first axis."""
    parts = [to_arrays(record) for record in records]
    return from_arrays(type(records[0]), {name: np.stack([part[name] for part in parts]) for name in parts[0]})


def picked[Record](record: Record, index: int) -> Record:
    """The reverse of `stacked`, for one position."""
    return from_arrays(type(record), {name: value[index] for name, value in to_arrays(record).items()})
