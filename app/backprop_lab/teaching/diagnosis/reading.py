"""Reads the arrays in what a learner's program printed, and how finely each number was printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError

MAX_CHARACTERS = 500_000
MAX_BLOCKS = 1_000
MAX_DEPTH = 12
# Four decimals: the fewest that any printer shows unless it is asked to.
USUAL_PLACE = -4

Rows = list[list[Decimal]]

# Every repeat that can fail is bounded, so that reading takes linear time.
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SHORT_NUMBER = r"\d\.?\d{0,9}e[-+]?\d{1,3}|\d{1,9}"
_WORD = r"(?:\w|[∂∇/]|[.-](?=[^\W\d]))"
_INDEX = r"[\[({]['\"]?\w{1,8}['\"]?[\])}]"
_START = r"(?:[^\W\d]|[∂∇]|\d{1,3}\.(?=[a-z]{2}))"
_COLOUR = re.compile(r"\x1b\[[\d;]{0,12}m")
_PROMPT = re.compile(r"^(?:>{1,3}|octave:\d+>|In \[\d+\]:|\$|PS .{1,200}?>)(?: (.*)|$)", re.M)
_ASKED_FOR = re.compile(r"(?:(?:print|disp|console\.log)\()?([\w.]{1,40})\)?;?")
_NOISE = (
    r"Out\[\d{1,9}\]:|^\.\.\.(?: {1,40}[a-z].*|(?=\n))|\bundefined\b|Parameter containing:"
    r"|(?:dtype|device|requires_grad)=[\w.:'\"]+|grad_fn=<\w{1,60}>"
    r"|(?:shape|size)[=:]? ?\([\d, ]{0,40}\)|torch\.Size\([\d, \[\]]{0,40}\)"
    r"|\w{0,9}Array\(\d{1,9}\)|\(\d{1,9}\)(?= \[)|\[\d{1,4},\d{1,4}\] =|Diagonal Matrix"
    r"|\(?\d{1,9} ?[x×] ?\d{1,9}\)?(?: (?:cell|single|double|struct)[a-z ]{0,30}:?)?"
    r"|(?:scalar structure containing the|struct with) fields:"
    # A shape as NumPy prints it, and the counts of a training loop or an editor's console.
    r"|\([1-9]\d{0,5},(?: [1-9]\d{0,5})?\)"
    r"|(?i:epoch|iteration|exit code):? \d{1,9}(?:/\d{1,9})?(?![\d.])"
)
_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "folded": r"\[(?:Array|Object)\]|[\[{]\d{1,9}[x×]\d{1,9} (?:double|single)[\]}]",
            "noise": _NOISE,
            "cut": r"\.\.\.|…",
            "broken": r"(?i:nan|inf|infinity)\b|NA\b",
            "missing": r"(?:null|None)\b",
            "columns": r"Columns? \d{1,9}(?: (?:through|and|to) \d{1,9})?:?",
            "scale": rf"(?:{_SHORT_NUMBER}) {{1,4}}\*(?= {{0,9}}$)"
            rf"|Common scale factor is {{1,9}}(?:{_SHORT_NUMBER})",
            "scalar": rf"(?:np|numpy)\.float\d\d\({_NUMBER}\)",
            "call": r"(?:\w{1,9}\.)?(?:[aA]rray|tensor|matrix|OrderedDict|dict_values)\(",
            "label": rf"{_START}(?:{_WORD}| |{_INDEX}){{0,60}}['\"]? {{0,9}}[:=]"
            r"|['\"]\d{1,3}['\"]:",
            "word": rf"(?i:layer) \d{{1,3}}(?![\d.])|{_START}{_WORD}*",
            "number": _NUMBER,
            "open": r"[\[(]",
            "close": r"[\])]",
            "brace": r"[{}]",
            "row": r";",
            "line": r"\n",
        }.items()
    ),
    re.M,
)
_FAULTS = {
    "folded": "it gives an array's size, but not its numbers. Print each array by itself, or use "
    "celldisp(…) in MATLAB or JSON.stringify(…) in JavaScript",
    "cut": "the printout was cut short with “...”. Print all of it: use .tolist() in NumPy or "
    "PyTorch, or JSON.stringify(…) in JavaScript",
    "broken": "it holds NaN or infinity. Look for the log of 0, a division by 0 or an index past "
    "the end of an array, then run it again",
    "missing": "it holds None or null in place of a number. Check that every gradient is computed "
    "and returned; JSON.stringify also writes NaN as null",
}


@dataclass(frozen=True)
class Block:
    name: str | None
    """As printed. The arrays of a list or a cell array share its name."""
    values: Array
    """1-D or 2-D, in the printed shape."""
    resolution: Array
    """How far rounding for print may have moved each value."""


@dataclass(frozen=True)
class _Printed:
    name: str | None
    rows: Rows
    flat: bool


def _refusal(cause: str) -> RefusedError:
    return RefusedError("gradient", cause)


def _without_prompt(prompt: re.Match[str]) -> str:
    """A command is not output, but one that only asks for a variable names what follows."""
    asked = _ASKED_FOR.fullmatch((prompt[1] or "").strip())
    return f"\n{asked[1]} =" if asked else ""


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    text = _COLOUR.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = _PROMPT.sub(_without_prompt, text.replace("−", "-").replace("\xa0", " "))
    for match in _TOKEN.finditer(text + "\n"):
        kind, token = str(match.lastgroup), match[0]
        if kind in _FAULTS:
            raise _refusal(_FAULTS[kind])
        if kind == "scalar":
            yield "number", token[token.index("(") + 1 : -1]
        elif kind in ("label", "word"):
            yield kind, token.rstrip(":=").strip(" '\"")
        elif kind != "noise":
            yield kind, token


def _number(token: str) -> Decimal:
    exponent = token.lower().partition("e")[2]
    if len(token) > 80 or len(exponent) > 4 or abs(float(token)) > 1e200:
        raise _refusal(f"“{token[:20]}” is too large or too long to be part of a gradient")
    return Decimal(token)


def _rectangle(name: str | None, rows: Rows) -> _Printed:
    if len({len(row) for row in rows}) > 1:
        raise _refusal("the rows of one matrix differ in length. Copy the whole printout again")
    return _Printed(name, rows, flat=len(rows) == 1)


def _bracketed(
    tokens: Iterator[tuple[str, str]], name: str | None, opener: str, depth: int = 1
) -> list[_Printed]:
    """The arrays up to the closing bracket. A line break means nothing here: NumPy wraps rows."""
    if depth > MAX_DEPTH:
        raise _refusal("its brackets are nested too deeply. Print one matrix for each layer")
    found: list[_Printed] = []
    rows: Rows = [[]]
    only_lists = opener == "["

    def end_numbers() -> None:
        if rows[0]:
            found.append(_rectangle(name, [row for row in rows if row]))
        rows[:] = [[]]

    for kind, token in tokens:
        if kind == "number":
            rows[-1].append(_number(token))
            only_lists = False
        elif kind == "row" and rows[-1]:
            rows.append([])
        elif kind in ("label", "word"):
            end_numbers()
            name, only_lists = token, False
        elif kind in ("open", "call"):
            end_numbers()
            inner = _bracketed(tokens, name, token, depth + 1)
            only_lists &= token == "[" and len(inner) == 1 and inner[0].flat
            found += inner
        elif kind == "close":
            end_numbers()
            if only_lists and len({len(part.rows[0]) for part in found}) == 1:
                return [_Printed(name, [part.rows[0] for part in found], flat=False)]
            return found
    raise _refusal("a bracket is never closed. Copy the printout to its very end")


@dataclass
class _Display:
    """Numbers without brackets: a row on each line, as MATLAB and Octave show them."""

    found: list[_Printed] = field(default_factory=list)
    name: str | None = None
    power: int = 0
    """Of the scale factor."""
    row: list[Decimal] = field(default_factory=list)
    rows: Rows = field(default_factory=list)
    continues: bool = False
    """Whether these rows are further columns of the last matrix."""

    def end_row(self) -> None:
        if self.row and self.rows and len(self.row) != len(self.rows[0]):
            self.end_matrix()
        if self.row:
            self.rows.append(self.row)
            self.row = []

    def end_matrix(self) -> None:
        if not self.rows:
            return
        if not self.continues:
            self.found.append(_rectangle(self.name, self.rows))
        elif self.found and len(self.found[-1].rows) == len(self.rows):
            for row, more in zip(self.found[-1].rows, self.rows, strict=True):
                row += more
        else:
            raise _refusal("some columns of a matrix are missing. Copy the whole printout again")
        self.rows, self.continues = [], False

    def end_all(self) -> None:
        self.end_row()
        self.end_matrix()


def _arrays(tokens: Iterator[tuple[str, str]]) -> list[_Printed]:
    display, previous, scaled = _Display(), "line", 0
    for kind, token in tokens:
        if kind == "number":
            # A scale factor lasts for one matrix, however many groups of columns that takes.
            if len(display.found) > scaled and not display.continues:
                display.power = 0
            display.row.append(_number(token).scaleb(display.power))
        elif kind == "row" or (kind == "line" and previous != "line"):
            display.end_row()
        else:
            display.end_all()
        if kind == "word" and previous == "word":
            display.name = f"{display.name} {token}"[-80:]
        elif kind in ("label", "word"):
            display.name = token
        elif kind == "scale":
            display.power = Decimal(token.strip(" *").split()[-1]).adjusted()
            scaled = len(display.found)
        elif kind == "columns":
            display.continues = token.split()[1].rstrip(":") != "1"
        elif kind in ("open", "call"):
            display.found += _bracketed(tokens, display.name, token)
        previous = kind
    display.end_all()
    return display.found


def _place(number: Decimal) -> int:
    """The power of ten of its last digit."""
    return int(number.as_tuple().exponent)


def _finest(rows: Rows) -> int | None:
    """None if the numbers are all like 0, 1. or 2.0, which say nothing of the printer."""
    return min(
        (_place(n) for row in rows for n in row if _place(n) < -1 or n != int(n)), default=None
    )


def _block(printed: _Printed, finest: int) -> Block:
    """A printer keeps either so many decimals or so many digits, and may drop the last zeros."""
    digits = max(len(number.as_tuple().digits) for row in printed.rows for number in row)

    def place(number: Decimal) -> int:
        if not number or (digits <= 2 and number == int(number)):
            return finest
        return max(finest, number.adjusted() + 1 - digits)

    values = np.array(printed.rows, float)
    if not (np.abs(values) < 1e300).all():
        raise _refusal(_FAULTS["broken"])
    resolution = 0.5 * 10.0 ** np.array([[place(n) for n in row] for row in printed.rows], float)
    shape = -1 if printed.flat else values.shape
    return Block(printed.name, values.reshape(shape), resolution.reshape(shape))


def read_pasted(text: str) -> list[Block]:
    """Every array in the text, in order."""
    if len(text) > MAX_CHARACTERS:
        raise _refusal(f"it is over {MAX_CHARACTERS:,} characters long. Try a smaller network")
    found = _arrays(_tokens(text))
    if not found:
        raise _refusal("there are no numbers in it. Paste what your code printed")
    if len(found) > MAX_BLOCKS:
        raise _refusal(f"it holds over {MAX_BLOCKS:,} arrays. Paste only the gradient")
    places = [_finest(printed.rows) for printed in found]
    borrowed = max((place for place in places if place is not None), default=USUAL_PLACE)
    return [
        _block(printed, borrowed if place is None else place)
        for printed, place in zip(found, places, strict=True)
    ]
