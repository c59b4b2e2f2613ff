import pytest

from backprop_lab.teaching.typed_numbers import typed_digits, typed_number
from tests.support.typed_numbers import CASES


@pytest.mark.parametrize(("text", "value"), CASES["numbers"].items())
def test_a_number_is_read(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize(("text", "value"), CASES["counts"].items())
def test_a_count_is_never_ambiguous(text, value):
    assert typed_digits(text, count=True) == value


@pytest.mark.parametrize(("text", "sentence"), CASES["refused"].items())
def test_anything_else_is_refused_or_asked_about(text, sentence):
    with pytest.raises(ValueError, match=r"number|mean") as refusal:
        typed_number(text)
    assert str(refusal.value) == sentence


def test_the_digits_given_are_kept():
    assert [str(typed_digits(text)) for text in ("0,50", "7.0%")] == ["0.50", "0.070"]
