"""How each language spells what is not a formula: statements and the products of matrices."""

from dataclasses import dataclass, replace
from typing import Literal

Language = Literal["numpy", "octave", "javascript"]


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """Templates for `str.format`. The defaults are what at least two of the languages share."""

    comment: str
    assign: str = "{} = {};"
    declare: str
    """Assigns a new variable that never changes afterwards."""
    declare_changing: str
    increase: str = "{} += {};"
    assign_several: str = "[{}] = {};"
    function: str
    end_function: str
    indent: str = "  "

    count: str
    """The number of examples in X."""
    copy: str = "{}"
    with_ones: str
    weights: str
    """A Θ without its biases."""
    increase_weights: str
    zero_biases: str

    forward: str
    add_bias: str = "{z} + {b}"
    back: str
    back_without_bias: str
    outer: str
    """Σ δaᵀ over the examples at hand."""
    add_examples: str

    loop: str = ""
    """Opens the loop over examples, in a language that has one."""
    helpers: tuple[tuple[str, str], ...] = ()
    """Functions by name, each listed after those that it calls."""


NUMPY = Syntax(
    comment="# {}",
    assign="{} = {}",
    declare="{} = {}",
    declare_changing="{} = {}",
    increase="{} += {}",
    assign_several="{} = {}",
    function="def update({inputs}):",
    end_function="    return {outputs}",
    indent="    ",
    count="len(X)",
    copy="{}.copy()",
    with_ones="np.c_[np.ones({count}), {a}]",
    weights="{}[:, 1:]",
    increase_weights="{0}[:, 1:] += {1}",
    zero_biases="{}[:, 0] = 0",
    forward="{a} @ {w}.T",
    back="({delta} @ {w})",
    back_without_bias="({delta} @ {w}[:, 1:])",
    outer="{delta}.T @ {a}",
    add_examples="np.sum({}, axis=0)",
)

OCTAVE = Syntax(
    comment="% {}",
    declare="{} = {};",
    declare_changing="{} = {};",
    function="function [{outputs}] = update({inputs})",
    end_function="end",
    count="rows(X)",
    with_ones="[ones({count}, 1), {a}]",
    weights="{}(:, 2:end)",
    increase_weights="{0}(:, 2:end) += {1};",
    zero_biases="{}(:, 1) = 0;",
    forward="{a} * {w}'",
    back="({delta} * {w})",
    back_without_bias="({delta} * {w}(:, 2:end))",
    outer="{delta}' * {a}",
    add_examples="sum({}, 1)",
)

JAVASCRIPT = Syntax(
    comment="// {}",
    declare="const {} = {};",
    declare_changing="let {} = {};",
    function="function update({inputs}) {{",
    end_function="  return [{outputs}];\n}}",
    count="X.length",
    with_ones="[1, ...{a}]",
    weights="zeroBias({})",
    increase_weights="{0} = add({0}, {1});",
    zero_biases="{0} = zeroBias({0});",
    forward="dot({w}, {a})",
    add_bias="add({z}, {b})",
    back="dot(transpose({w}), {delta})",
    back_without_bias="dot(transpose({w}), {delta}).slice(1)",
    outer="outer({delta}, {a})",
    add_examples="{}",
    loop="for (let i = 0; i < {count}; i++) {{",
    helpers=(
        (
            "each",
            "(arrays, f) => Array.isArray(arrays[0]) // element by element\n"
            "  ? arrays[0].map((_, i) => each(arrays.map((A) => A[i]), f)) : f(...arrays)",
        ),
        ("sum", "(A) => A.flat().reduce((p, q) => p + q)"),
        ("add", "(A, B) => each([A, B], (p, q) => p + q)"),
        ("dot", "(M, v) => M.map((row) => sum(row.map((w, j) => w * v[j])))"),
        ("outer", "(u, v) => u.map((p) => v.map((q) => p * q))"),
        ("transpose", "(M) => M[0].map((_, j) => M.map((row) => row[j]))"),
        ("zeroBias", "(M) => M.map((row) => [0, ...row.slice(1)])"),
    ),
)

IN_ROWS: dict[Language, Syntax] = {"numpy": NUMPY, "octave": OCTAVE, "javascript": JAVASCRIPT}
"""With an example in each row of X, as the courses that use Θ have it."""

IN_COLUMNS: dict[Language, Syntax] = {
    "numpy": replace(
        NUMPY,
        count="X.shape[1]",
        forward="{w} @ {a}",
        back="({w}.T @ {delta})",
        outer="{delta} @ {a}.T",
        add_examples="np.sum({}, axis=1, keepdims=True)",
    ),
    "octave": replace(
        OCTAVE,
        count="columns(X)",
        forward="{w} * {a}",
        back="({w}' * {delta})",
        outer="{delta} * {a}'",
        add_examples="sum({}, 2)",
    ),
    # It takes one example at a time, which is a column already.
    "javascript": JAVASCRIPT,
}
"""With an example in each column, as the hand-outs for W and b have it."""
