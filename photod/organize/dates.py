"""Dates as people type them, and as they read them."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from typing import NamedTuple

from photod.errors import PhotodError

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
FIRST_YEAR, LAST_YEAR = 1826, 2200  # from the first photograph

_UNIT = "(day|week|month|year)"
_RANGE = re.compile(r"\.{2,}| (?:to|until|through|and|-) |(?<=[a-z]{3})-(?=[a-z])|(?<=\d{4})-(?=\d{4}$)")
_OPEN = re.compile(r"(since|from|after|before|until) (.+)")
_TIME = re.compile(
    r"(?:(?<=\d)t|,? at |,? )(\d\d?)(?=:|\s?[ap]m)(?::(\d\d))?(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?"
    r" ?(?:z|[-+]\d\d:?\d\d)?$"
)
_WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?"
_FILLER = re.compile(rf"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the|in|on|{_WEEKDAY})\b")
_EXAMPLES = "write it like 2024, May 2024, 2024-05-01, 1970s, last month or 2019..2021"


class Period(NamedTuple):
    """`start <= taken_at < end`, compared as text. Each is an ISO day, with a time only where one was given."""

    start: str
    end: str


ALWAYS = Period("0001-01-01", "9999-12-31")


class _Span(NamedTuple):
    start: datetime
    end: datetime
    exact: str | None = None  # one date in ISO form, as precise as it was typed


def parse_period(text: str, today: date | None = None) -> Period:
    """A year, month, day, decade, phrase such as `last month`, or range of them. A range takes in both its ends."""
    typed, today = _tidy(text), today or date.today()
    sides = [side.strip() for side in _RANGE.split(re.sub("^between |^from (?=.+ (to|until|through) )", "", typed))]
    if len(sides) == 1 and (open_ended := _OPEN.fullmatch(typed)):
        start, end = _period(_span(open_ended[2], today))
        limits = {"after": (end, ALWAYS.end), "before": (ALWAYS.start, start), "until": (ALWAYS.start, end)}
        return Period(*limits.get(open_ended[1], (start, ALWAYS.end)))
    if len(sides) == 1:
        return _period(_span(typed, today))
    if len(sides) > 2 or not any(sides):
        raise _not_a_date(typed)
    first, last = sides
    if _month(first) and (year := re.search(r"\d{4}", last)):  # May to July 2024
        first += f" {year[0]}"
    period = Period(
        _period(_span(first, today)).start if first else ALWAYS.start,
        _period(_span(last, today)).end if last else ALWAYS.end,
    )
    if period.start >= period.end:
        raise PhotodError(f"the range '{typed}' ends before it starts")
    return period


def parse_date(text: str, today: date | None = None) -> str:
    """One date in ISO form, as precise as it was typed: 1974, 1974-08, 1974-08-03 or 1974-08-03T14:30:00."""
    typed = _tidy(text)
    if _RANGE.search(typed) or not (exact := _span(typed, today or date.today()).exact):
        raise PhotodError(f"'{typed}' is a span of time; give one year, month or day, such as 1974 or August 1974")
    return exact


def spoken(first: str, last: str) -> str:
    """Two ISO dates of any precision as a person would name the span: `3-5 May 2024`."""
    start, end = (_spoken_parts(iso) for iso in (first, last))
    if start == end:
        return " ".join(end)
    if len(start) == len(end):
        while start[-1] == end[len(start) - 1]:
            start.pop()
    return " ".join(start) + ("-" if len(start) == 1 else " - ") + " ".join(end)


def _spoken_parts(iso: str) -> list[str]:
    year, *rest = map(int, iso[:10].split("-"))
    return [*map(str, rest[1:]), *(MONTHS[month - 1] for month in rest[:1]), str(year)]


def _tidy(text: str) -> str:
    plain = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text[:200])).replace("\u2019", "'")
    return " ".join(plain.lower().replace("\ufeff", "").split()).strip("\"'\u201c\u201d")


def _period(span: _Span) -> Period:
    return Period(*(moment.isoformat().removesuffix("T00:00:00") for moment in (span.start, span.end)))


def _span(text: str, today: date) -> _Span:
    try:
        return _relative(text, datetime(today.year, today.month, today.day)) or _decade(text) or _written(text)
    except (ValueError, OverflowError) as error:
        raise PhotodError(f"there is no such date as '{text}'") from error


def _relative(text: str, today: datetime) -> _Span | None:
    text = {"today": "this day", "yesterday": "last day"}.get(text, text)
    if match := re.fullmatch(rf"(?:last|past) (\d{{1,5}}) {_UNIT}s?", text):
        return _Span(shifted(today, match[2], -int(match[1])), today + timedelta(1))
    if not (
        match := re.fullmatch(rf"(this|last) {_UNIT}", text) or re.fullmatch(rf"(a|\d{{1,5}}) {_UNIT}s? ago", text)
    ):
        return None
    count, unit = match.groups()
    back = int({"this": 0, "last": 1, "a": 1}.get(count, count))
    starts = {
        "week": today - timedelta(today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }
    return _one(shifted(starts.get(unit, today), unit, -back), unit)


def shifted(moment: datetime, unit: str, count: int) -> datetime:
    """So many units later. A day that the month lacks runs over into the next."""
    if unit not in ("month", "year"):
        return moment + timedelta(**{f"{unit}s": count})
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * (12 if unit == "year" else 1), 12)
    return moment.replace(year, month + 1, 1) + timedelta(moment.day - 1)


def _one(start: datetime, unit: str) -> _Span:
    digits = {"year": 4, "month": 7, "day": 10}.get(unit)
    return _Span(start, shifted(start, unit, 1), None if unit == "week" else start.isoformat()[:digits])


def _decade(text: str) -> _Span | None:
    if not (match := re.fullmatch(r"(?:the )?'?(18|19|20)?(\d0)'?s", text)):
        return None
    if not match[1] and match[2] < "30":
        raise PhotodError(f"'{text}' could be the 19{match[2]}s or the 20{match[2]}s; write the century")
    year = int((match[1] or "19") + match[2])
    return _Span(datetime(year, 1, 1), datetime(year + 10, 1, 1))


def _written(text: str) -> _Span:
    time = _TIME.search(text)
    fields = _calendar_fields(text, text[: time.start()] if time else text)
    if not FIRST_YEAR <= fields[0] <= LAST_YEAR:
        raise PhotodError(f"the year in '{text}' is not between {FIRST_YEAR} and {LAST_YEAR}")
    year, month, day = [*fields, 1, 1][:3]
    if not time:
        return _one(datetime(year, month, day), ("year", "month", "day")[len(fields) - 1])
    hour, minute, second, half = time.groups()
    if len(fields) < 3 or (half and not 1 <= int(hour) <= 12):
        raise _not_a_date(text)
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    moment = datetime(year, month, day, hours, int(minute or 0), int(second or 0))
    return _one(moment, "second" if second else "minute" if minute else "hour")


def _calendar_fields(text: str, written: str) -> list[int]:
    """The year, then the month and the day where given."""
    written = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written)
    words = re.findall(r"[0-9]+|[^\W\d_年月日]+", _FILLER.sub(" ", written))
    numbers = [word for word in words if word.isascii() and word.isdigit()]
    months = [_month(word) for word in words if word not in numbers]
    if {"spring", "summer", "autumn", "fall", "winter"} & {*words}:
        raise PhotodError(f"'{text}' depends on the hemisphere; name the months, as in June to August 2019")
    if not all(months) or len(months) > 1 or not 0 < len(words) <= 3 or any(len(n) not in (1, 2, 4) for n in numbers):
        raise _not_a_date(text)
    years, rest = ([int(number) for number in numbers if (len(number) == 4) == long] for long in (True, False))
    if len(years) != 1:
        raise _not_a_date(text) if years else PhotodError(f"'{text}' needs its year, in four digits")
    if months or len(rest) < 2 or len(numbers[0]) == 4:
        return years + months + rest
    low, high = sorted(rest)
    if low and low != high and high <= 12:
        one, other = (f"{day} {MONTHS[month - 1]} {years[0]}" for day, month in (rest, rest[::-1]))
        raise PhotodError(f"'{text}' could be {one} or {other}; write the month's name")
    return [years[0], low, high]


def _month(word: str) -> int:
    """0 where the word names none."""
    return next((n for n, name in enumerate(MONTHS, 1) if len(word) >= 3 and name.lower().startswith(word)), 0)


def _not_a_date(text: str) -> PhotodError:
    return PhotodError(f"cannot read '{text}' as a date; {_EXAMPLES}")
