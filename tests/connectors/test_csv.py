import json

import pytest

from osa.engine.problems import Problem

CLEAN = "at,city,amount\n2026-01-13 09:30:00,Zürich,1234.5\n2026-02-01 18:00:00,Oslo,-7.25\n"
SAVED_OTHERWISE = {
    "semicolons and decimal commas": "at;city;amount\n13.01.2026 09:30;Zürich;1.234,5\n01.02.2026 18:00;Oslo;-7,25\n",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Sales, by city\n\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN + ",,\n",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n  \n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "header repeated": CLEAN.replace("1234.5\n", "1234.5\nat,city,amount\n"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "American": 'at,city,amount\n1/13/2026 9:30 AM,Zürich,"$1,234.50"\n2/1/2026 6:00 PM,"Oslo" ,($7.25)\n',
    "month names": 'at,city,amount\n13 Jan 2026 09:30,Zürich,1 234.5\n"February 1st, 2026 6pm",Oslo,7.25-\n',
}


@pytest.mark.parametrize("text", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    result = read(text, time_field="at")
    assert result["at"] == ["2026-01-13T09:30:00.000Z", "2026-02-01T18:00:00.000Z"]
    assert result["amount"] == [1234.5, -7.25]
    assert (result.rows, result.problems) == (read(CLEAN, time_field="at").rows, [])


def test_names_match_in_any_case_and_order(read):
    result = read("B,extra,A\nx,0,1\n", {"a": "integer", "b": "text"}, timed=False)
    assert result.rows == [{"a": 1, "b": "x"}]


def test_a_column_that_the_shape_has_and_the_file_lacks_is_reported(read):
    result = read("a,b\n1,2\n", {"a": "integer", "c": "text"})
    assert result["c"] == [None]
    assert "no field “c”" in result.problems[0]["reason"]


def test_repeated_and_missing_names_lose_no_column(read):
    assert read(",a,A\n1,2,3\n", timed=False).rows == [{"column_1": 1, "a": 2, "A_2": 3}]


def test_a_bad_row_costs_only_itself(read):
    result = read('n,note\n1,"two\nlines"\n2,"never closed\n3,plain\n4,"quoted"\n5,too,many\n6\n7,5" pipe\n')
    assert result["n"] == [1, 3, 4, 7]
    assert result["note"] == ["two\nlines", "plain", "quoted", '5" pipe']
    assert [(one["place"], one["text"]) for one in result.problems] == [
        ("line 4", 'n,note\n2,"never closed'),
        ("line 7", "n,note\n5,too,many"),
        ("line 8", "n,note\n6"),
    ]


def test_a_file_with_no_names_is_asked_about(read):
    text = "2026-01-01,1.5\n2026-01-02,2.5\n"
    with pytest.raises(Problem, match="Line 1 looks like data") as caught:
        read(text)
    assert caught.value.location == "source.header_line"
    assert read(text, header_line=0)["column_2"] == [1.5, 2.5]
    assert read(text, {"day": "timestamp", "v": "number"}, header_line=0)["v"] == [1.5, 2.5]


def test_one_column_may_hold_decimal_commas(read):
    assert read("v\n1,5\n2,25\n")["v"] == [1.5, 2.25]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(read, encoding):
    with pytest.raises(Problem, match=r"not UTF-8 text.*“encoding”") as caught:
        read(CLEAN.encode(encoding))
    assert caught.value.location == "source.encoding"
    assert read(CLEAN.encode(encoding), encoding=encoding)["city"] == ["Zürich", "Oslo"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no data"),
        (b"PK\x03\x04rest", "Excel workbook"),
        (",".join(f"c{n}" for n in range(2001)) + "\n", "2,000 different fields"),
    ],
    ids=["empty", "workbook", "too wide"],
)
def test_what_is_no_table_is_refused(read, content, words):
    with pytest.raises(Problem, match=words):
        read(content)


def test_the_csv_spectrum(read, shared):
    folder = shared / "data" / "csv_spectrum"
    paths = sorted((folder / "csvs").iterdir())
    assert paths
    for path in paths:
        rows = json.loads((folder / "json" / f"{path.stem}.json").read_bytes())
        result = read(path.read_bytes(), dict.fromkeys(rows[0], "text"), timed=False)
        assert result.rows == [{name: value or None for name, value in row.items()} for row in rows], path.name


def test_flights_with_na(read, shared):
    result = read((shared / "data/nycflights13/flights_2013_03.csv").read_bytes(), time_field="time_hour")
    assert (len(result.rows), result.problems) == (28_834, [])
    assert result.types["dep_delay"] == "integer"
    assert result["dep_delay"].count(None) == 861
    assert result["event_time"] == sorted(result["event_time"])


@pytest.mark.parametrize("title", ["Report, March 2015\n\n", "Exported by,Ann\nDate,2015-03-09\n\n"])
@pytest.mark.parametrize("table", ["code,name\nAA,American\nUA,United\n", "code,seats\nAA,180\nUA,200\n"])
def test_a_title_as_wide_as_the_table_is_not_its_names(read, title, table):
    assert read(title + table, timed=False).rows == read(table, timed=False).rows


@pytest.mark.parametrize(
    "text",
    [
        "code,name\n\nAA,American\nUA,United\n",
        "code,name\nAA,American\n\nUA,United\nDL,Delta\n",
        "code,seats\n\nAA,NA\nUA,200\nDL,150\n",
        "code,seats\nAA,180\n\nUA,unknown\nDL,150\n",
    ],
)
def test_an_empty_row_does_not_make_a_title_of_the_names(read, text):
    assert read(text, timed=False).rows == read(text.replace("\n\n", "\n"), timed=False).rows
