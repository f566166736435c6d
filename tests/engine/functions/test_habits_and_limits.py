"""What a spreadsheet's and Oracle's users expect, what is refused while editing, and what cannot grow without end."""

from datetime import UTC, datetime, timedelta

import pytest

from osa.engine.problems import Problem
from tests.engine.functions.formula import value_of, values_of

HABITS = {
    "=NORM.DIST(0; 0; 1; TRUE)": 0.5,
    "T.DIST.2T(0, 5)": 1.0,
    "MAX(3, 9) + MIN(3, 9, 1)": 10,
    "LOG(1000)": 3.0,
    "LOG(125, 5)": 3.0,
    "DEGREES(ATAN2(1, 0))": 0.0,
    "MOD(-7, 2)": 1,
    "FLOOR(0.3, 0.1)": 0.3,
    "QUOTIENT(0.3, 0.1)": 3.0,
    "REPLACE('abcdef', 2, 3, '-')": "a-ef",
    "replace('a-b', '-')": "ab",
    "ISNUMBER(SEARCH('OS*O', 'to Oslo'))": True,
    "ISNUMBER(FIND('x', 'Oslo'))": False,
    "SEARCH('~?', 'why?')": 4,
    "IFERROR(1 / 0, 0)": 0,
    "TEXTJOIN('-', FALSE, '', 1, null)": "-1-",
    "TEXT(0.256, '0%')": "26%",
    "TEXT(-0.001, '0.00')": "0.00",
    "TEXT(1234567890.1, '0.00000000')": "1234567890.10000000",
    "TEXT(0.00001, '0.0#####')": "0.00001",
    "TEXT(9007199254740993, '0')": "9007199254740993",
    "TEXT(5, '0.0 \"km/h\"')": "5.0 km/h",
    "TEXT('2026-03-08 14:05:09', 'mm/dd mm:ss')": "03/08 05:09",
    "to_char(1234.5, 'FM9,990.099')": "1,234.5",
    "NUMBERVALUE('12.5%')": 0.125,
    "NUMBERVALUE('1,5')": None,
    "decode(null, 1, 'one', null, 'none', 'other')": "none",
    "switch(3, 1, 'one')": None,
    "DATE(26, 1, 1)": None,
    "months_between('2026-02-28', '2026-01-31')": 1.0,
    "parse_time('31-01-26')": None,
    "parse_time('30/02/2026', 'dd/mm/yyyy')": None,
    "parse_time(2026111, 'yyyymmdd')": None,
    "parse_time('2026-03-08 09:30+01')": datetime(2026, 3, 8, 8, 30, tzinfo=UTC),
    "to_duration('01:30')": timedelta(minutes=90),
    "to_duration('250ms')": timedelta(milliseconds=250),
    "to_duration('soon')": None,
    "distance(91, 0, 0, 0)": None,
    "bearing(1, 2, 1, 2)": None,
    "list_sum(split('1, 2.5,x', ','))": 3.5,
    "list_contains(list_of(1, 2), 1.5)": False,
    "list_first(list_first(list_of(list_of(7))))": 7,
    "to_list('[1')": None,
}
REFUSALS = {  # a formula, the part of it at fault, and words of the message
    "regex_match('a', '(a')": ("'(a'", "unclosed group"),
    "regex_match('a', '*a')": ("'*a'", "not a valid regular expression"),
    r"regex_match('a', '(a)\1')": (r"'(a)\1'", "backreferences"),
    r"regex_match('a', '((\w{99}){99}){99}')": (r"'((\w{99}){99}){99}'", "too complex"),
    "regex_match('a', 'a' || 'b')": ("'a' || 'b'", "written out"),
    "regex_replace('a', '(a)', '$2')": ("regex_replace('a', '(a)', '$2')", "no group 2"),
    "text(1, '0.00E+00')": ("'0.00E+00'", "not a format for numbers"),
    "text(date(2026, 1, 1), '%Y-%m')": ("'%Y-%m'", "“%” means nothing"),
    "text(date(2026, 1, 1), 'HH24:MI')": ("'HH24:MI'", "means nothing"),
    "to_char(date(2026, 1, 1), 'hh:mm')": ("'hh:mm'", "Write MI"),
    "to_char(date(2026, 1, 1), 'HH:MI')": ("'HH:MI'", "12-hour"),
    "parse_time('9:30', 'h:mm')": ("parse_time('9:30', 'h:mm')", "needs a year"),
    "hour(date(2026, 1, 1), 'Europe/Olso')": ("'Europe/Olso'", "Europe/Oslo"),
    "date_trunc('fortnight', '2026-01-01')": ("'fortnight'", "'week'"),
    "json_value('{}', '$..a')": ("'$..a'", "Write the path"),
    "list_get(list_of(1), 1, 'a')": ("list_get(list_of(1), 1, 'a')", "no key “a”"),
    "1 + NOW()": ("NOW", "event_time"),
    "norm.dis(1)": ("norm.dis", "Did you mean “norm.dist”"),
}


@pytest.mark.parametrize("formula", HABITS)
def test_a_habit_gives_what_is_expected(formula):
    assert value_of(formula) == HABITS[formula]


@pytest.mark.parametrize("formula", REFUSALS)
def test_a_mistake_is_found_while_editing(formula):
    with pytest.raises(Problem) as raised:
        value_of(formula)
    assert formula[slice(*raised.value.span)] == REFUSALS[formula][0]
    assert REFUSALS[formula][1] in raised.value.message


@pytest.mark.parametrize(
    "growing",
    [
        "substitute({}, 'a', 'aaaa')",
        "regex_replace({}, '.+', '$0$0$0')",
        "regex_replace({}, '', 'abc')",
        "repeat({}, 9)",
        "to_text(split({}, ','))",
        "to_text(list_of({}))",
        "list_join(split({}, 'a'), 'aaaa')",
    ],
)
def test_nesting_does_not_make_a_huge_value(growing):
    formula = "s"
    for _ in range(18):
        formula = growing.format(formula)
    assert values_of(f"length({formula}) < 50000", s=['a"a']) != [False]


def test_long_text_is_kept_but_not_doubled():
    long = ["x" * 2_000_000]
    assert values_of("length('Note: ' || substitute(s, 'x', 'y'))", s=long) == [2_000_006]
    assert values_of("coalesce(s || s, concat(s, s), lpad(s, 1e18), rept('x', 1e18))", s=long) == [None]


def test_a_pattern_does_not_backtrack():
    assert values_of("regex_match(s, '^(a+)+$') or search('*a*a*a*a*a*a*b', s) > 0", s=["a" * 100_000 + "!"]) == [None]
