"""Workbooks, arrays, and the stored form of a table."""

import base64
import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from openpyxl import Workbook
from scipy.io import savemat

from backprop_lab.data.tables.reading import ReadOptions, TableError, TooLargeError, read_table
from backprop_lab.data.tables.table import Column, Table

X, Y = np.array([[0.5, 1], [1.234, 3], [2, 5]]), np.array([1, 0, 1])


def read(data, max_rows=1000, max_bytes=10**5, **options):
    return read_table(data, "misnamed.csv", ReadOptions(**options), max_rows, max_bytes)


CLEAN = read(b"X1,X2,y\n0.5,1,1\n1.234,3,0\n2,5,1\n").table


def saved(save, *arguments, **keywords):
    file = io.BytesIO()
    save(file, *arguments, **keywords)
    return file.getvalue()


def npz(**arrays):
    return saved(np.savez_compressed, **arrays)


def mat(**arrays):
    return saved(savemat, arrays, do_compression=True)


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


BOOK = xlsx(
    Cover=[["Measurements"]],
    Data=[["Title"], [], ["X1", "X2", "y"], [0.5, "1,0", 1], [1.234, 3, 0], [2, 5, "1"]],
    Other=[["a", "b"], [1, 2]],
)


@pytest.mark.parametrize("pack", [npz, mat])
@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y},
        {"y": Y[:, None], "X": X, "m": 3},
        {"X": X.T, "y": Y[None]},
    ],
)
def test_arrays_become_columns(pack, arrays):
    reading = read(pack(**arrays))
    assert reading.table == CLEAN
    assert (reading.format, reading.describe()["target"]) == (pack.__name__, "y")


@pytest.mark.parametrize("pack", [npz, mat])
def test_a_target_may_be_text_or_one_hot(pack):
    assert read(pack(X=X, y=["ab", "c", "ab"])).table.by_name["y"].categories == ("ab", "c")
    assert read(pack(X=X, y=np.eye(2)[Y])).table.by_name["y"].values.tolist() == [2, 1, 2]


def test_training_and_test_arrays_are_joined():
    table = read(npz(X_train=X, y_train=Y, X_test=X[:2], y_test=Y[:2])).table
    assert (list(table.by_name), table.rows) == (["X1", "X2", "y"], 5)


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    reading = read(BOOK)
    assert reading.table == CLEAN
    assert (reading.options.sheet, reading.options.header_row) == ("Data", 3)
    assert list(read(BOOK, sheet="Other").table.by_name) == ["a", "b"]
    with pytest.raises(TableError, match="has “Cover”, “Data” and “Other”"):
        read(BOOK, sheet="Sheet1")


def test_a_strict_open_xml_workbook_is_read():
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    with (
        zipfile.ZipFile(io.BytesIO(BOOK)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            xml = old.read(name).replace(b"<workbook ", b'<workbook conformance="strict" ')
            xml = xml.replace(b"<workbookPr ", b'<workbookPr dateCompatibility="0" ')
            for part in b"spreadsheetml", b"officeDocument", b"drawingml":
                xml = xml.replace(usual % part, strict % part)
            new.writestr(name, xml)
    assert read(file.getvalue()).table == CLEAN


def test_a_workbook_that_declares_an_entity_is_refused():
    """Entities can grow without a bound. openpyxl refuses them only if defusedxml is installed."""
    with (
        zipfile.ZipFile(io.BytesIO(BOOK)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            declared = b'<!DOCTYPE worksheet [<!ENTITY a "1">]><worksheet '
            new.writestr(name, old.read(name).replace(b"<worksheet ", declared))
    with pytest.raises(TableError, match="damaged"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npz(Theta1=X, Theta2=X), "holds weights"),
        (mat(Theta1=X, Theta2=X), "holds weights"),
        (npz(X=X, y=np.array([{}, 1, 2], object)), "never unpickled"),
        (npz(X=X, y=np.arange(7)), "“y” has 7 rows|“X” has 3 rows"),
        (BOOK[:900], "damaged"),
        (mat(X=X, y=Y)[:150], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(TableError, match=cause):
        read(data)


def test_the_limit_is_on_the_unpacked_size():
    zeros = np.zeros((500, 100))
    for data in npz(X=zeros), mat(X=zeros), xlsx(Data=[["a" * 30_000 + str(n)] for n in range(20)]):
        assert len(data) < 10**4
        with pytest.raises(TooLargeError, match="once unpacked"):
            read(data)
    with pytest.raises(TooLargeError, match="2 rows"):
        read(npz(X=X, y=Y), max_rows=2)


MIXED = Table(
    (
        Column("small", np.array([0.0, 255, 7])),
        Column("whole", np.array([-300.0, 2, 7])),
        Column("exact", np.array([0.1, 1e300, np.nan])),
        Column("größe", np.array([1, np.nan, 0]), ("a", "ß")),
    )
)
VERSION_1 = (
    "QlBMVEFCTEUB3gAAAHsicm93cyI6MywiY29sdW1ucyI6W3sibmFtZSI6InNtYWxsIiwidHlwZSI6Ijx1MSIsImNhdGVn"
    "b3JpZXMiOm51bGx9LHsibmFtZSI6Indob2xlIiwidHlwZSI6IjxpMiIsImNhdGVnb3JpZXMiOm51bGx9LHsibmFtZSI6"
    "ImV4YWN0IiwidHlwZSI6IjxmOCIsImNhdGVnb3JpZXMiOm51bGx9LHsibmFtZSI6Imdyw7bDn2UiLCJ0eXBlIjoiPGY0"
    "IiwiY2F0ZWdvcmllcyI6WyJhIiwiw58iXX1dfXgBY/jPfuUfEwM7w6yZILDTfk4pQ4fNE/M6BjD4Uc/A0GDPwHAASDMw"
    "AACFMw5U"
)


def test_a_stored_table_comes_back_exactly():
    assert Table.from_bytes(MIXED.to_bytes()) == MIXED != CLEAN


def test_the_first_stored_format_still_opens():
    assert Table.from_bytes(base64.b64decode(VERSION_1)) == MIXED


def test_a_damaged_stored_table_is_refused():
    data, one = MIXED.to_bytes(), np.ones(1)
    unsound = [
        (Column("a", one * np.inf),),
        (Column("a", one, ("only",)),),
        (Column("a", one), Column("a", one)),
    ]
    damaged = [
        *(data[:end] for end in range(len(data))),
        *(Table(columns).to_bytes() for columns in unsound),
        data.replace(b'"rows":3', b'"rows":4'),
        data.replace(b"<f8", b"|O8"),
        data[:8] + b"\2" + data[9:],
        data[: data.index(b"]}]}") + 4] + zlib.compress(bytes(10**6)),
    ]
    for each in damaged:
        with pytest.raises(TableError):
            Table.from_bytes(each)


def test_an_unknown_type_code_never_reaches_scipy():
    data = saved(savemat, {"X": X, "y": Y})
    doubles = struct.pack("<II", 9, X.nbytes)
    assert data.count(doubles) == 1
    for code in 0, 8, 14, 200, 60_000:
        with pytest.raises(TableError, match="damaged"):
            read(data.replace(doubles, struct.pack("<II", code, X.nbytes)))


def test_what_is_not_a_plain_matrix_is_skipped_with_a_note():
    reading = read(mat(X=X, y=Y, roots=X * 1j, more={"a": 1}))
    assert reading.table == CLEAN
    assert "Skipped “roots” and “more”" in reading.notes[0]


def test_an_archive_that_would_unpack_without_a_bound_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("X.npy", saved(np.save, X))
    with pytest.raises(TableError, match="packed in an unusual way"):
        read(file.getvalue())
