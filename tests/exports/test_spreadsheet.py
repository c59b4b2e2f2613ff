import csv
from io import StringIO

import pytest

from backprop_lab.exports.spreadsheet import to_csv


def read(text, delimiter=","):
    return list(csv.reader(StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert read(to_csv([text], [[text]])) == [[f"'{text}"]] * 2


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "text", ["a;=1+1;", "a; @b", 'a;"=1+1";', "a\t+1", "a\n=1", "a,=1", ";;-1"]
)
def test_no_formula_appears_whichever_separator_the_spreadsheet_expects(text, delimiter):
    cells = [cell for row in read(to_csv("ab", [[text, text]]), delimiter) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))] == []


def test_other_cells_are_unchanged():
    row = [-0.1 - 0.2, -3, None, 'a,"b"\nc; d-e']
    assert read(to_csv("abcd", [row]))[1] == ["-0.30000000000000004", "-3", "", row[3]]
