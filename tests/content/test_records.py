import datetime
import gzip
import json

import pytest

from searchapp.content.records import is_json_lines, read_records
from searchapp.errors import SearchappError
from searchapp.records import Content
from searchapp.settings import Settings
from tests.content import made

TABLE = 'id,title,text,team,date\n1,Café hours,"Open, from eight",Front,2024-03-25\n2,Leave,Ask first,People,\n'
DATE = datetime.date(2024, 3, 25)
EXPECTED = [
    Content("Open, from eight", "Café hours", date=DATE, format="Record", fields={"team": ["Front"]}, member=("1",)),
    Content("Ask first", "Leave", format="Record", fields={"team": ["People"]}, member=("2",)),
]
ROWS = [
    {"ID": 1, "Title": "Café hours", "TEXT": "Open, from eight", "team": "Front", "date": "25 March 2024"},
    {"ID": "2", "Title": "Leave", "TEXT": "Ask first", "team": ["People"], "date": None},
]


def lines(*rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


@pytest.fixture
def records(tmp_path):
    """The records of a file, and the details of its faults."""

    def save_and_read(name, data, **settings):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        found = list(read_records(tmp_path / name, Settings(data=tmp_path, **settings)))
        return [row for row in found if row.member], [row.problem.detail for row in found if not row.member]

    return save_and_read


SAVED = {
    "plain.csv": TABLE,
    "windows.CSV": TABLE.replace("\n", "\r\n").encode("cp1252"),
    "unicode.tsv": TABLE.replace(",", "\t").replace("\t from", ", from").encode("utf-16"),
    "declared.csv": "sep=;\n" + TABLE.replace(",", ";").replace("; from", ", from"),
    "titled.csv": "Staff pages,,,,\nTitle,Export\n\n" + TABLE + ",,,,\nTotal,,,2,\n",
    "synonyms.csv": TABLE.replace("id,title,text", "Record_ID, Subject ,Description"),
    "book.xlsx": made.xlsx(
        Pages=[[], ["Staff"], [*ROWS[0]], [1.0, *list(ROWS[0].values())[1:]], [2, "Leave", "Ask first", "People"]]
    ),
    "plain.jsonl": lines(*ROWS),
    "marked.ndjson": (lines(*ROWS).replace("\n", "\r\n\r\n")).encode("utf-8-sig"),
    "wide.jsonl": lines(*ROWS).encode("utf-16"),
    "packed.jsonl.gz": gzip.compress(lines(*ROWS).encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_records_are_the_same_however_they_were_saved(records, name):
    assert records(name, SAVED[name]) == (EXPECTED, [])


def test_json_lines_are_known_by_name(tmp_path):
    assert [is_json_lines(tmp_path / name) for name in ("a.JSONL.gz", "a.ndjson", "a.csv")] == [True, True, False]


def test_values_of_any_type_become_fields(records):
    row = {"text": ["a\0b", "c"], "labels": ["x, y"], "n": 2.0, "ok": True, "no": float("nan"), "m": {"By": ["Ana"]}}
    [record], _ = records("a.jsonl", lines(row))
    assert record.text == "a b\n\nc"
    assert record.fields == {"labels": ["x, y"], "n": ["2"], "ok": ["true"], "m.by": ["Ana"]}


def test_without_text_the_values_are_found_but_not_the_labels_or_readers(records):
    [record], _ = records("a.csv", "part,place,labels,readers\npump,Mill,a;b,ana")
    assert (record.text, record.fields["labels"]) == ("pump\n\nMill", ["a", "b"])


def test_derived_ids_outlast_an_inserted_row_and_repeated_ids_lose_none(records):
    [before], _ = records("a.csv", "part,place\npump,Mill")
    [_, after], _ = records("a.csv", "part,place\nvalve,Depot\npump,Mill")
    assert before.member == after.member
    repeated, _ = records("a.csv", "id,text\n1,a\n1,b\n1 (2),c")
    assert len({record.member for record in repeated}) == 3


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25T23:00:00-05:00", "2024/3/25", "25/03/2024", "3/25/24 5:00 PM", "25.3.2024", "25-Mar-24"),
        *("March 25th, 2024", "Mon, 25 Mar 2024 10:00:00 GMT", "25. März 2024", "25 de marzo de 2024", "2024年3月25日"),
        *("25-MAR-2024 15:01:01.79\x05\x05\x05F", " 25-MAR-2024  605:12:19.12", "Mon Mar 25 10:00:00 2024"),
        *(20240325, 45376, 1711360800, 1711360800000),
    ],
)
def test_dates_are_read_in_any_spelling(records, written):
    [record], faults = records("a.jsonl", lines({"text": "a", "date": written}))
    assert (record.date, record.fields, faults) == (DATE, {}, [])


@pytest.mark.parametrize(("last", "first"), [("25/03/2024", "2024-02-01"), ("03/25/2024", "2024-01-02")])
def test_a_whole_column_decides_between_day_and_month(records, last, first):
    found, faults = records("a.csv", f"text,due\na,01/02/2024\nb,{last}")
    assert ([record.fields["due"] for record in found], faults) == ([[first], ["2024-03-25"]], [])


def test_ambiguous_dates_are_reported_once_and_not_guessed(records):
    found, [fault] = records("a.csv", "text,date\na,01/02/2024\nb,03/04/2024")
    assert (found[0].date, found[0].fields) == (None, {"date": ["01/02/2024"]})
    assert fault.startswith('Line 2 has 01/02/2024 in "date"')


def test_versions_and_codes_are_not_dates(records):
    found, faults = records("a.csv", "text,version,code\na,1.2.10,10-11-12\nb,3.4.11,77-88-99")
    assert (found[0].fields, faults) == ({"version": ["1.2.10"], "code": ["10-11-12"]}, [])


@pytest.mark.parametrize(
    ("row", "readers"),
    [
        ({}, None),
        ({"Readers ": ["ana", " staff"]}, ["ana", "staff"]),
        ({"readers": "ana, staff"}, ["ana", "staff"]),
        ({"readers": "Ruiz, Ana; staff"}, ["Ruiz, Ana", "staff"]),
        *(({"readers": value}, []) for value in (None, "", [], 5, True, {"deny": "ana"}, ["ana", ["ben"]])),
        ({"readers": ["ana"], "READERS": ["ben"]}, []),
    ],
)
def test_malformed_readers_admit_nobody(records, row, readers):
    [record], _ = records("a.jsonl", lines({"text": "a"} | row))
    assert record.readers == readers


def test_a_short_row_or_another_sheet_is_not_public(records):
    assert records("a.csv", "id,text,readers\n1,a")[0][0].readers == []
    book = made.xlsx(A=[["text", "readers"], ["a", "ana"]], B=[["id", "text"], ["1", "b"]], Notes=[["On"], ["Monday"]])
    found, [fault] = records("a.xlsx", book)
    assert [record.readers for record in found] == [["ana"], []]
    assert fault.startswith("Sheet Notes was left out")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", '{"id": 1}\n\n{"id": \n{"id": 3}'),
        ("a.jsonl", '{"id": 1}\n\n[2]\n{"id": 3}'),
        ("a.jsonl", '{"id": 1}\n\n' + "[" * 5000 + '\n{"id": 3}'),
        ("a.jsonl", '{"id": 1}\n\n' + json.dumps({"text": "a" * 3_000_000}) + '\n{"id": 3}'),
        ("a.csv", 'id,text\n1,a\n2,"never closed\n3,"c"'),
        ("a.csv", "id,text\n1,a\n2,one,too many\n3,c"),
    ],
    ids=["cut", "list", "deep", "long", "quote", "cells"],
)
def test_a_bad_line_is_named_and_reading_goes_on(records, name, data):
    found, [fault] = records(name, data, max_text_mb=1)
    assert [record.member for record in found] == [("1",), ("3",)]
    assert fault.startswith("Line 3 ")


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.jsonl", '[{"id": 1}]'), ("a.jsonl.gz", SAVED["packed.jsonl.gz"][:-20]), ("a.xlsx", "x"), ("a.pdf", "x")],
    ids=["array", "cut", "workbook", "pdf"],
)
def test_a_file_without_records_is_refused(records, name, data):
    with pytest.raises(SearchappError, match=r"Cannot read .* as records"):
        records(name, data)
