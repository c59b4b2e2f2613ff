import csv
from io import StringIO

import pytest

from app.exports.spreadsheet import to_csv


def read(text):
    return list(csv.reader(StringIO(text, newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert read(to_csv([text], [[text]])) == [[f"'{text}"]] * 2


def test_other_cells_are_unchanged():
    row = [-0.1 - 0.2, -3, None, 'a,"b"\nc']
    assert read(to_csv("abcd", [row]))[1] == ["-0.30000000000000004", "-3", "", 'a,"b"\nc']
