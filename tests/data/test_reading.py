"""A text file as people really save it reads as the clean one does, or is refused with a cause."""

import random

import pytest

from backprop_lab.base.json_text import from_json, to_json
from backprop_lab.data.tables.reading import ReadOptions, TableError, TooLargeError, read_table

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
    "UTF-32": CLEAN.encode("utf-32"),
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
        ("Club survey\nage\tsex\n31\tm\n45\tf\n28\tm\n", ["age", "sex"], 3),
        ("<script>,=1+1\n1,2\n3,5\n", ["<script>", "=1+1"], 2),
    ],
)
def test_the_header_is_found(text, names, rows):
    table = read(text).table
    assert (list(table.by_name), table.rows) == (names, rows)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [("utf-8", "✓✗"), ("utf-8", "éè"), ("utf-8", "猫犬"), ("cp1252", "éè"), ("cp1252", "€£")],
)
def test_short_labels_are_decoded(encoding, labels):
    text = "x,y,ok\n1,2,{0}\n3,4,{1}\n5,6,{0}\n7,8,{1}\n".format(*labels)
    assert cells(read(text.encode(encoding)))["ok"] == [*labels, *labels]


TEAMS = ["31,red,yes", "45,blue,no", "28,red,no", "52,blue,yes"]
PEOPLE = ["Ann,31,1.7,yes", "Bo,45,1.8,no", "Cy,28,1.6,no", "Di,52,1.9,yes"]
LANDS = ["Peru,5.1,3,1,no", "Mali,4.2,8,1,no", "Oman,9.5,7,8,yes"]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("age,team,renewed", ["unknown,red,yes", *TEAMS]),
        ("age,team,renewed", ["unknown,green,maybe", *TEAMS]),
        ("age,team,renewed", [*TEAMS, "unknown,red,yes"]),
        ("age,team,renewed", [*TEAMS, "unknown,green,maybe"]),
        ("age,team,renewed", [*TEAMS, ",red,"]),
        ("age,team,yes", TEAMS),
        (None, ["unknown,red,yes", *TEAMS]),
        (None, [",,yes", *TEAMS]),
        (None, ["NA,green,", *TEAMS]),
        ("name,age,height,ok", [*PEOPLE, "Ed,,,"]),
        ("name,age,height,ok", [*PEOPLE, "Ed,unknown,unknown,no"]),
        ("name,age,height,ok", [*PEOPLE, "Average,99,1.2,no"]),
        ("name,age,height,ok", ["Ed,unknown,unknown,no", *PEOPLE]),
        (None, ["Ed,,,", *PEOPLE]),
        (None, ["Ed,,,no", *PEOPLE]),
        ("a,b", ["(5),(3)", "1,2", "4,7"]),
        ("age,sex", ["-,m", "31,f", "45,m"]),
        ("Country,2020,2021,2022,Rich", LANDS),
        ("Country,2020,2010,1990,Rich", LANDS),
        (None, ["1,2,cat", "5,7,dog", "3,3,cat"]),
        (None, ["Ann,1990,2010", "Bo,1985,2003", "Cy,1970,1999"]),
        (",x", ["1,2.5", "2,3.5", "3,1.5"]),
        (",x", ["1,cat", "2,dog", "3,cat"]),
        (",x", ["Ann,2.5", "Bo,3.5", "Cy,1.5"]),
        (",sky,play", ["a,sun,no", "b,rain,yes"]),
    ],
)
@pytest.mark.parametrize("title", ["", "Survey of the spring term\n\n"])
@pytest.mark.parametrize("form", ["{}", '"{}"'])
def test_the_header_is_the_header_and_every_row_is_kept(header, rows, title, form):
    table = [header, *rows] if header else rows
    reading = read(title + lines(*(",".join(map(form.format, r.split(","))) for r in table)))
    line = 1 + title.count("\n") if header else 0
    assert (reading.options.header_row, reading.table.rows) == (line, len(rows))


THIRTY = [f"{i * 7 % 30}.5,{i * 11 % 30}.25,{'ab'[i % 2]}" for i in range(30)]
SCORES = ["Bob,4,2,0", "Cy,3,3,1", "Di,5,1,0", "Ed,2,2,1"]


@pytest.mark.parametrize(
    ("top", "rows", "is_header"),
    [
        (
            "Country,2020,2021,2022,Rich",
            ["A,1,2,3,yes", "B,20,35,4,no", "C,5,6,1,yes", "D,5,3,1,no"],
            True,
        ),
        ("Country,2020,Rich", [f"C{i},{i * 170},{'ny'[i % 2]}" for i in range(30)], True),
        ("sample,400,450,500,class", [f"s{i},{i},{row}" for i, row in enumerate(THIRTY)], True),
        (
            "sample,400,450,500,class",
            [f"s{i},{i}5,{i}1,{i}7,{i % 2}x" for i in range(30, 60)],
            True,
        ),
        ("0,1,target", THIRTY, True),
        ("id,1,2", ["1,5,3", "2,4,4", "3,9,1"], True),
        ("length,spam", ["5,spam", "7,ham", "9,ham"], True),
        ("Ann,1,2,3", SCORES, False),
        ("Ann,0,1,2", SCORES, False),
        ("1,2,a", ["3,4,b", "5,1,c", "7,8,b", "2,2,c"], False),
        ("3.5,7.25,rare", THIRTY, False),
    ],
)
def test_a_top_line_that_could_be_either_is_judged_and_pointed_out(top, rows, is_header):
    reading = read(lines(top, *rows))
    assert (reading.options.header_row, reading.table.rows) == (
        (1, len(rows)) if is_header else (0, len(rows) + 1)
    )
    assert f"set Header line to {0 if is_header else 1}." in " ".join(reading.notes)


@pytest.mark.parametrize(
    "second",
    ["s,m/s,label", "s,m/s,V", "s,s,-", "ms,,", "Zeit,Tempo,Art", "Zeit,Tempo,kind"],
)
def test_units_or_a_second_header_are_skipped(second):
    reading = read(lines("time,speed,kind", second, *THIRTY))
    assert cells(reading) == cells(read(lines("time,speed,kind", *THIRTY)))
    assert "Skipped line 2, above the data" in " ".join(reading.notes)


@pytest.mark.parametrize("rows", [PEOPLE, THIRTY, ["Ann,3", "Bo,5", "Cy,4"]])
@pytest.mark.parametrize("is_padded", [False, True])
def test_a_title_and_a_dated_footer_are_skipped(rows, is_padded):
    commas = rows[0].count(",") if is_padded else 0
    title, footer = "Club survey" + "," * commas, "Generated,2024-01-05" + "," * (commas - 1)
    reading = read(lines(title, *rows, footer))
    assert cells(reading) == cells(read(lines(*rows)))
    assert f"line {len(rows) + 2}, below the data" in " ".join(reading.notes)


@pytest.mark.parametrize("row", ["s,m/s,a", "lost,broken,b", "Total,7,a", "see note: 4,,b"])
def test_a_row_whose_words_recur_is_kept_at_either_end(row):
    for rows in [row, *THIRTY], [*THIRTY, row]:
        assert read(lines("time,speed,kind", *rows)).table.rows == 31


@pytest.mark.parametrize(
    "rows",
    [
        ["'Tis,1,a", "James',2,b", "Cy,3,a", "Di,4,b"],
        ["'Tis,1,James'", "Bo,2,b", "Cy,3,a", "Di,4,b"],
        ["'Tis,1,a", "James',2,b", "the 'best' one,3,a", "Di,4,b"],
    ],
)
def test_apostrophes_are_not_quotation_marks(rows):
    assert cells(read(lines("name,x,y", *rows)))["name"] == [row.split(",")[0] for row in rows]


def test_apostrophes_among_single_quotes_never_join_rows():
    with pytest.raises(TableError, match="line 4 opens a quotation mark"):
        read(lines("name,x", "'Lee, Al',1", "'Wu, Jo',2", "'Tis,3", "James',4"))


@pytest.mark.parametrize(
    ("encoding", "yes", "no"), [("cp1251", "да", "нет"), ("shift_jis", "はい", "いいえ")]
)
def test_a_guessed_encoding_is_pointed_out(encoding, yes, no):
    text = lines("x,ok", f"1,{yes}", f"2,{no}", f"3,{yes}")
    note = read(text.encode(encoding)).notes[0]
    assert "as Windows-1252" in note
    assert "save it in UTF-8" in note
    assert read(text).notes == read(text.encode("utf-16")).notes == ()


@pytest.mark.parametrize("last", ["Average,39,1.75,", "Total,156,7,", "Source: the club,,,", "End"])
def test_a_summary_or_footnote_under_names_is_skipped(last):
    assert read(lines("name,age,height,ok", *PEOPLE, last)).table.rows == 4


@pytest.mark.parametrize("remark", ["My pet data", "Source: the vet in town", "# made by Ann"])
def test_a_sentence_around_a_table_of_blanks_is_skipped(remark):
    assert cells(read(lines(remark, QUIRKS["blanks"].strip(), "End of report"))) == cells(
        read(CLEAN)
    )


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,2,a|b\n3,4,c|d\n", ","),
        ("Smith, Jo\t5\nLee, Al\t6\n", "\t"),
        ("Smith, Jo;5\nLee, Al;6\n", ";"),
        ('5 "Smith, Jo"\n6 "Lee, Al"\n', "blanks"),
        ("5,'Smith, Jo'\n6,'Lee'\n7,'Wu'\n", ","),
        ("Room 12 A,yes\nRoom 14 B,no\n", ","),
    ],
)
def test_a_separator_inside_a_cell_is_not_taken_for_the_real_one(text, separator):
    assert read(text).options.separator == separator


@pytest.mark.parametrize(
    ("others", "number", "given", "found"),
    [
        ("EU APAC", "3", None, "category"),
        ("EMEA APAC", "3", None, "category"),
        ("NY CA", "NA", None, "missing"),
        ("MALE FEMALE", "3", None, "missing"),
        ("YES NO", "3", None, "missing"),
        ("Europe Asia", "NA", "category", "category"),
        ("EU APAC", "3", "missing", "missing"),
    ],
)
def test_na_is_a_category_among_codes_or_when_asked(others, number, given, found):
    text = "n,region\n1,NA\n2,{}\n{number},{}\n4,n/a\n".format(*others.split(), number=number)
    reading = read(text, **({"na": given} if given else {}))
    assert cells(reading)["region"] == [
        "NA" if found == "category" else None,
        *others.split(),
        None,
    ]
    assert reading.describe()["na"] == found


ARFF = """% Ann's pets
@RELATION 'my pets'

@ATTRIBUTE 'größe in m' REAL % or so
@attribute "pet's name"\tstring
@attribute born date "yyyy-MM-dd"
@attribute home { NA, 'Côte d\\'Or' , '50%, rural'}
@attribute class{0,1}

@DATA
1.5,Tom,2020-01-02,NA,0
% the second day
?, 'Rex, II', "2021-03-04", 'Côte d\\'Or', 1
2e1,Zoë,?,'50%, rural',?
"""


def test_an_arff_file_is_read_as_it_is_declared():
    reading = read(ARFF)
    assert cells(reading) == {
        "größe in m": ["1.5", None, "20"],
        "pet's name": ["Tom", "Rex, II", "Zoë"],
        "born": ["2020-01-02", "2021-03-04", None],
        "home": ["NA", "Côte d'Or", "50%, rural"],
        "class": ["0", "1", None],
    }
    assert (reading.format, reading.table.by_name["class"].kind) == ("arff", "text")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARFF + "1,a,?,NA,0,7\n", "line 15 has 6 cells for 5 attributes"),
        (ARFF + "{0 1, 4 1}\n", "line 15 is a sparse"),
        (ARFF.replace("REAL", "colour"), "unknown attribute colour"),
        (ARFF.partition("@DATA")[0], "no rows"),
    ],
    ids=["extra cell", "sparse", "unknown type", "no data"],
)
def test_an_arff_file_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)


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
        (CLEAN.encode("utf-16-le"), {}, "save it as CSV in UTF-8"),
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
            assert from_json(to_json(described)) == described
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
