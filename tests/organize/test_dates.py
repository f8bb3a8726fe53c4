from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.errors import PhotodError
from photod.organize.dates import ALWAYS, parse_date, parse_period, spoken

TODAY = date(2024, 3, 13)  # a Wednesday


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("1974", "1974-01-01", "1975-01-01"),
        (" Dec. 2023 ", "2023-12-01", "2024-01-01"),
        ("5/2024", "2024-05-01", "2024-06-01"),
        ("Wednesday, the 1st of May 2024", "2024-05-01", "2024-05-02"),
        ("2024年5月1日", "2024-05-01", "2024-05-02"),
        ("25/12/2023", "2023-12-25", "2023-12-26"),
        ("12/25/2023", "2023-12-25", "2023-12-26"),
        ("5.5.2023", "2023-05-05", "2023-05-06"),
        ("2024:05:01 14:30", "2024-05-01T14:30:00", "2024-05-01T14:31:00"),
        ("2024-05-01T09:00:00.25+02:00", "2024-05-01T09:00:00", "2024-05-01T09:00:01"),
        ("1 May 2024 at 2pm", "2024-05-01T14:00:00", "2024-05-01T15:00:00"),
        ("the '70s", "1970-01-01", "1980-01-01"),
        ("2019\u20132021", "2019-01-01", "2022-01-01"),
        ("from May to July 2020", "2020-05-01", "2020-08-01"),
        ("may-july 2020", "2020-05-01", "2020-08-01"),
        ("between 2019 and 2020-02", "2019-01-01", "2020-03-01"),
        ("2019..", "2019-01-01", ALWAYS.end),
        ("before 2019", ALWAYS.start, "2019-01-01"),
        ("after 2019", "2020-01-01", ALWAYS.end),
        ("yesterday", "2024-03-12", "2024-03-13"),
        ("last week", "2024-03-04", "2024-03-11"),
        ("last month", "2024-02-01", "2024-03-01"),
        ("2 years ago", "2022-01-01", "2023-01-01"),
        ("last 30 days", "2024-02-12", "2024-03-14"),
    ],
)
def test_a_date_is_read_as_it_was_typed(typed, start, end):
    assert parse_period(typed, TODAY) == (start, end)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2024", "3 April 2024 or 4 March 2024"),
        ("1/2/03", "four digits"),
        ("May", "needs its year"),
        ("20s", "1920s or the 2020s"),
        ("summer 2019", "hemisphere"),
        ("2023-02-29", "no such date"),
        ("2021..2019", "ends before it starts"),
        ("0000", "not between"),
        ("soon", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_an_ambiguous_or_impossible_date_gets_a_message(typed, cause):
    with pytest.raises(PhotodError, match=cause):
        parse_period(typed, TODAY)


def test_one_date_keeps_its_precision():
    typed = ("1974", "August 1974", "3 Aug 1974", "1974-08-03 14:30")
    assert [*map(parse_date, typed)] == ["1974", "1974-08", "1974-08-03", "1974-08-03T14:30:00"]
    with pytest.raises(PhotodError, match="span of time"):
        parse_date("1970s")


def test_a_span_is_spoken_without_repeating_itself():
    assert spoken("2024-05-03T09:00:00", "2024-05-03T18:00:00") == "3 May 2024"
    assert spoken("2024-05-03", "2024-05-05") == "3-5 May 2024"
    assert spoken("2024-04-30", "2024-05-02") == "30 April - 2 May 2024"
    assert spoken("2023-12-31", "2024-01-01") == "31 December 2023 - 1 January 2024"
    assert spoken("1974", "1974") == "1974"


@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%a %d-%b-%Y", "%Y %B %d"]),
)
def test_every_unambiguous_spelling_of_a_day_is_that_day(day, form):
    assert parse_period(day.strftime(form)) == (day.isoformat(), (day + timedelta(1)).isoformat())


@given(st.lists(st.sampled_from([*"0159-/.: ", "2024", "may", " to ", "last ", " years ago", "pm", "²"])) | st.text())
def test_any_text_gives_a_period_or_a_message(pieces):
    with suppress(PhotodError):
        start, end = parse_period("".join(pieces))
        assert start < end
