"""Move a date to the next day, or to the same day of the next month. Reaching 2001-11-04 wins."""

from boyi import *

limits(time=1, memory=32)
tests(10**5)
line(year=Int(1900, 2001), month=Int(1, 12), day=Int(1, 31))
ignore_case = False


def exists(year, month, day):
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    length = (29 if is_leap else 28) if month == 2 else 30 if month in (4, 6, 9, 11) else 31
    return day <= length


def valid(year, month, day):
    return exists(year, month, day) and (year, month, day) <= (2001, 11, 4)


def start(year, month, day):
    return (year, month, day)


def moves(p):
    year, month, day = p
    next_month = (year + month // 12, month % 12 + 1)
    tomorrow = (year, month, day + 1) if exists(year, month, day + 1) else (*next_month, 1)
    return [date for date in (tomorrow, (*next_month, day)) if valid(*date)]


output = ("YES", "NO")


def guess(month, day):
    return (month + day) % 2 == 0 or (day == 30 and month in (9, 11))
