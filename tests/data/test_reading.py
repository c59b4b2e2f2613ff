"""A text file as people really save it reads as the clean one does, or is refused with a cause."""

import random

import orjson
import pytest

from app.data.tables.reading import ReadOptions, TableError, TooLargeError, read_table

HEADER = "größe,weight,kind"
ROWS = ["1.5,1200,cat", "2.25,,dog", "-0.5,950,cat", "4.75,30,dog", "3,12500,cat", "6.5,8,dog"]


def lines(*parts):
    return "\n".join(parts) + "\n"


CLEAN = lines(HEADER, *ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(data, max_rows=1000, max_bytes=10**6, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_table(data, "C:\\files\\pets.csv", ReadOptions(**options), max_rows, max_bytes)


def cells(reading):
    return {c.name: [c.text(value) for value in c.values] for c in reading.table.columns}


def test_a_clean_file_is_described():
    described = read(CLEAN).describe()
    assert described["columns"][1] == {
        "name": "weight",
        "kind": "number",
        "missing": 1,
        "mean": 2937.6,
        "distinct": 5,
        "selected": True,
        "reason": None,
        "task": "regression",
    }
    assert described["sample"][:2] == [["1.5", "1200", "cat"], ["2.25", None, "dog"]]
    keys = "name", "rows", "separator", "decimal", "header_row", "target"
    assert [described[key] for key in keys] == ["pets.csv", 6, ",", ".", 1, "kind"]


QUIRKS = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "blanks": CLEAN.replace(",,", ",?,").replace(",", "   "),
    "doubled tabs": CLEAN.replace(",,", ",?,").replace(",", "\t").replace("950", "\t950"),
    "blanks and a tab": CLEAN.replace(",,", ",?,")
    .replace(",c", "\tc")
    .replace(",d", "\td")
    .replace(",", "  "),
    "savetxt": "# " + CLEAN.replace(",,", ",nan,").replace(",", " "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "all quoted": lines(*('"' + row.replace(",", '","') + '"' for row in [HEADER, *ROWS])),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "an empty first column": lines(*("," + row for row in [HEADER, *ROWS])),
    "separator hint": "sep=;\n" + EUROPEAN,
    "thousands": CLEAN.replace("1200", '"1,200"').replace("12500", '"12,500"'),
    "European thousands": EUROPEAN.replace("1200", "1.200").replace("12500", "12 500"),
    "currency": CLEAN.replace("950", "$950.00").replace("-0.5", "−0.5"),
    "brackets": CLEAN.replace("-0.5", "(0.5)"),
    "full-width characters": CLEAN.replace("950", "９５０").replace(
        "4.75,30,dog", "4.75,30,ｄｏｇ"
    ),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
} | {
    f"missing as {gap}": CLEAN.replace(",,", f",{gap},") for gap in ["NA", "?", "n/a", "-", "#N/A"]
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_a_quirk_changes_nothing(quirk):
    assert cells(read(QUIRKS[quirk])) == cells(read(CLEAN))


NOTED = {
    "lines 1 and 2, above the data": "Pets, 2024\nExported by Ann\n\n" + CLEAN,
    "line 1, above the data": "Pets,,\n,,\n" + CLEAN,
    "line 2, above the data": lines(HEADER, "(m),(g),", *ROWS),
    "above the data: “- -”": lines(HEADER, "-,-,", *ROWS),
    "“cat.” as “cat”": CLEAN.replace("cat", "cat.", 1),
    "2 blank lines": lines(HEADER, "", *ROWS[:3], ",,", *ROWS[3:]),
    "line 5, repeating the header": lines(HEADER, *ROWS[:3], HEADER, *ROWS[3:]),
    "line 5, with comments": lines(HEADER, *ROWS[:3], "# second day", *ROWS[3:]),
    "lines 8 and 9, below the data": CLEAN + "Total,14688,\nSource: the vet\n",
    "“CAT” as “cat”": CLEAN.replace("cat", "CAT", 1),
    "“oops” first, on line 3": CLEAN.replace(",,", ",oops,"),
    "“inf” first, on line 3": CLEAN.replace(",,", ",inf,"),
    "mixes decimal points and commas": EUROPEAN.replace("2,25", "2.25"),
}


@pytest.mark.parametrize("note", NOTED)
def test_what_is_skipped_or_merged_is_said(note):
    reading = read(NOTED[note])
    assert cells(reading) == cells(read(CLEAN))
    assert note in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (lines(*ROWS), ["column 1", "column 2", "column 3"], 6),
        (lines(*ROWS[1:]), ["column 1", "column 2", "column 3"], 5),
        ("Title\n" + lines(*ROWS), ["column 1", "column 2", "column 3"], 6),
        ("1,5;2,5\n3,5;4,5\n2,5;1,5\n", ["column 1", "column 2"], 3),
        ("1,5\t2,5\n3,5\t4,5\n2,5\t1,5\n", ["column 1", "column 2"], 3),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", ["column 1", "column 2", "column 3"], 4),
        ("1,2,3\n5,1,7\n2,9,4\n", ["column 1", "column 2", "column 3"], 3),
        ("0,1,2\n.5,1,7\n2,.9,4\n", ["0", "1", "2"], 2),
        ("land,2019,2020,2021\nPeru,5,3,1\nMali,4,8,1\n", ["land", "2019", "2020", "2021"], 2),
        ("# class\t1\t2\n1\t.5\t.7\n2\t.1\t.3\n", ["# class", "1", "2"], 2),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3),
        ("sun,no\nrain,yes\nsun,yes\n", ["column 1", "column 2"], 3),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["unnamed 1", "a", "b"], 2),
        ("a,b,c\n#REF!,5,1\n2,5,6\n3,8,7\n4,4,2\n", ["a", "b", "c"], 4),
        ("inf,5,1\n2,5,6\n3,8,7\n4,4,2\n", ["column 1", "column 2", "column 3"], 4),
        ("1,5 2,5 1\n3,5 4,1 0\n2,2 1,1 1\n", ["column 1", "column 2", "column 3"], 3),
        ("a,a,\n1,2,3\n4,7,6\n", ["a", "a (2)", "unnamed 3"], 2),
        ('a,b\n1,"two\n\nlines"\n2,x\n', ["a", "b"], 2),
        ("a,b,c\n1,,\n2,5,6\n3,8,7\n", ["a", "b", "c"], 3),
        ("n\tcity\n1\tNew York\n2\tSan José\n", ["n", "city"], 2),
        ("<script>,=1+1\n1,2\n3,5\n", ["<script>", "=1+1"], 2),
    ],
)
def test_the_header_is_found(text, names, rows):
    table = read(text).table
    assert (list(table.by_name), table.rows) == (names, rows)


def test_words_that_look_like_numbers_or_gaps_stay_words():
    text = "a,b,c,d\n1_1,None,+,2\n1_2,some,-,5+\n1_1,None,+,3\n1_2,some,-,5+\n"
    found = [column.categories for column in read(text).table.columns]
    assert found == [("1_1", "1_2"), ("None", "some"), ("+", "-"), ("2", "3", "5+")]


def test_an_ambiguous_number_is_pointed_out_and_can_be_corrected():
    text = "a;b\n1,234;1\n2,500;0\n"
    assert "“1,234” on line 2 as 1.234" in " ".join(read(text).notes)
    assert cells(read(text, decimal="."))["a"] == ["1234", "2500"]


def test_the_separator_and_header_can_be_corrected():
    assert cells(read(CLEAN.replace(",", ":"), separator=":")) == cells(read(CLEAN))
    assert cells(read("9,9\n5,7\n1,2\n", header_row=2)) == {"5": ["1"], "7": ["2"]}
    assert read("a,b\nc,d\ne,f\n", header_row=0).table.rows == 3


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        (HEADER, {}, "no rows of data"),
        ("a\n1\n2\n", {}, "only one column"),
        (CLEAN.replace("4.75", "4,75"), {}, "line 5 has 4 cells"),
        (CLEAN.replace("950,", '950,"'), {}, "line 4 opens a quotation mark"),
        (CLEAN.replace(",", "  "), {}, "line 3 has 2 cells"),
        ("a;b;c,,\n1;2;3,5,\n4;5;6,5,x\n", {}, "line 1 is separated by semicolons"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x81", {}, "not text"),
        (b"\xd0\xcf\x11\xe0....", {}, "save it as .xlsx"),
        ("<!DOCTYPE html>\n<p>1,2</p>", {}, "web page"),
        ('[{"a": 1, "b": 2}]', {}, "JSON"),
        (CLEAN, {"header_row": 99}, "line 99"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"decimal": ";"}, "point or a comma"),
    ],
)
def test_a_refusal_names_its_cause(data, options, cause):
    with pytest.raises(TableError, match=cause):
        read(data, **options)


def test_limits_are_exact():
    assert read(CLEAN, max_rows=6, max_bytes=len(CLEAN.encode())).table.rows == 6
    with pytest.raises(TooLargeError, match="5 rows"):
        read(CLEAN, max_rows=5)
    with pytest.raises(TooLargeError, match="bytes"):
        read(CLEAN, max_bytes=len(CLEAN.encode()) - 1)
    with pytest.raises(TooLargeError, match="columns"):
        read(("1," * 6000 + "1\n") * 3)


def test_the_mean_of_huge_numbers_is_finite():
    assert read("a,b\n1e308,1\n1e308,2\n").describe()["columns"][0]["mean"] == 1e308


def test_a_mangled_file_is_read_or_refused():
    chance, outcomes = random.Random(0), set()
    for _ in range(400):
        text = list(chance.choice([CLEAN, EUROPEAN, QUIRKS["blanks"], QUIRKS["tabs"], "1,2\n"]))
        for _ in range(chance.randrange(1, 12)):
            text[chance.randrange(len(text))] = chance.choice([*",;\t \n\"'#.-e1\\", "", "1e999"])
        options = chance.choice([{}, {}, {"header_row": 0}, {"header_row": 2}, {"separator": " "}])
        try:
            described = read("".join(text), **options).describe()
        except TableError:
            outcomes.add("refused")
        else:
            assert orjson.loads(orjson.dumps(described)) == described
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
