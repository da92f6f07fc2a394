"""The moments at which code that watches the clock may behave differently."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

_FAR = timedelta(days=400)
_REACH = timedelta(days=3600)  # the recorder's certificates hold for ten years
_MOST = 4

_DATE = re.compile(r"\b(20\d\d)(?:[-/, ]+(\d\d?)[-/, ]+(\d\d?)|(\d\d)(\d\d))(?!\d)")
_EPOCH = re.compile(r"\b([12]\d{9})(?:\d{3})?\b")
_YEAR = re.compile(r"(?i)(?:year\b|%Y\b)\W{1,12}(?:[a-z]{2}\W{1,4})?(20\d\d)\b")
_EQUALS = r"""[\s"')]*(?:={1,3}|>=|-eq|-ge)[\s"']*(\d\d?)\b"""
# How each language reads a part of the date, and what to add to its number to get ours.
_PARTS = {
    "month": ((r"\.month\b|\.tm_mon\b|%-?m\b", 0), (r"\.get(?:UTC)?Month\(", 1)),
    "day": ((r"\.m?day\b|\.tm_mday\b|%-?[de]\b|\.get(?:UTC)?Date\(", 0),),
    "weekday": ((r"\.weekday\(|\.tm_wday\b", 1), (r"\.isoweekday\(|%[uw]\b|\.get(?:UTC)?Day\(|\.wday\b", 0)),
    "hour": ((r"\.hour\b|\.tm_hour\b|%-?H\b|\.get(?:UTC)?Hours\(", 0),),
}


def moments(code: str, now: datetime) -> list[datetime]:
    """Just after each future date that the code names, and one past them all; there, on the days that it tests for."""
    named = sorted({each for each in _named(code) if now < each < now + _REACH})
    starts = [*named[: _MOST - 1], max([now + _FAR, *(each + timedelta(days=35) for each in named)])]
    wanted = wanted_parts(code)
    return list(dict.fromkeys(_next_with(wanted, start) for start in starts))


def wanted_parts(code: str) -> dict[str, int]:
    """Such as {"day": 13, "weekday": 5} for code that waits for a Friday the 13th."""
    wanted = {}
    for part, readers in _PARTS.items():
        for reader, shift in readers:
            if found := re.search(f"(?:{reader}){_EQUALS}", code):
                wanted[part] = int(found[1]) + shift
    return wanted


def _named(code: str) -> Iterator[datetime]:
    for found in _DATE.finditer(code):
        year, month, day = (int(each) for each in found.groups() if each)
        with suppress(ValueError):
            yield datetime(year, month, day, 12, tzinfo=UTC)
    for seconds in _EPOCH.findall(code):
        yield datetime.fromtimestamp(int(seconds) + 60, UTC)
    for year in _YEAR.findall(code):
        yield datetime(int(year), 6, 15, 12, tzinfo=UTC)


def _next_with(wanted: dict[str, int], start: datetime) -> datetime:
    if "hour" in wanted:
        start = start.replace(hour=wanted["hour"] % 24)
    for days in range(_REACH.days):
        moment = start + timedelta(days=days)
        is_weekday = "weekday" not in wanted or (moment.isoweekday() - wanted["weekday"]) % 7 == 0
        if is_weekday and (wanted.get("month", moment.month), wanted.get("day", moment.day)) == moment.timetuple()[1:3]:
            return moment
    return start
