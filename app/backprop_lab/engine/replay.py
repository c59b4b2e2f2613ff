"""Makes plain NumPy code quick, by recording its calls once and repeating them over fixed buffers.

A small network's time goes on Python and on making arrays, not on arithmetic. So a function is run
once on stand-ins that note each NumPy call, and the notes become one flat function such as

    def replay(x, y):
        dot(theta, x, z)
        tanh(z, a)
        ...

It makes the same calls in the same order, so it gives the same bits. The recorded function may not
branch on the numbers in an array, or assign to the same place twice. To choose, it has `np.where`.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from math import frexp
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

Function = Callable[..., Any]

# A step's number stays a Python number, since NumPy's powers can differ in the last bit.
ON_NUMBERS: dict[Function, Function] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.negative: operator.neg,
    np.power: operator.pow,
}
# Recording costs as much as many plain calls, so work that is done once or twice is not recorded.
PLAIN_CALLS = 3
MAKERS = np.empty_like, np.zeros_like, np.ones_like


class Value(NDArrayOperatorsMixin):
    """A stand-in for an array, which remembers the call that made it."""

    def __init__(self, tape: list["Value"], example: Any, call: Function | None = None) -> None:
        self.tape, self.example, self.call = tape, example, call
        self.args: Sequence[Any] = ()
        self.options: dict[str, Any] = {}
        self.has_out = False
        """Whether its call can write into a buffer that it is given."""
        self.is_scratch = False
        """Whether its memory is written afresh in each replay, and so may be used for more."""
        self.is_filled = False
        """Whether it starts as zeros or ones, which are written only once."""
        self.varies = False
        """Whether it is another object in each replay, and not a fixed buffer."""
        self.owner = self
        """The value whose memory this is a view of."""
        self.target: Value | None = None
        """Where it is assigned to, if its call can write there directly."""
        tape.append(self)

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.example, name)
        if callable(attribute := getattr(np.ndarray, name)) and not name.startswith("_"):
            return partial(_note, attribute, self)
        if name.startswith("_"):
            raise AttributeError(name)
        return _note(operator.attrgetter(name), self)

    def __bool__(self) -> bool:
        raise TypeError("a recorded function cannot branch on an array; use np.where")

    def __getitem__(self, key: Any) -> "Value":
        return _note(operator.getitem, self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        place = self[key]
        # What was assigned would be lost, or would still be there at the start of the next replay.
        if place.owner is not self.owner or (self.owner.is_filled and _is_read(self.owner)):
            raise TypeError("a recorded function cannot change an array in place; use np.where")
        Value(self.tape, None, operator.setitem).args = place, ..., value

    def __pow__(self, power: Any) -> Any:
        is_square = isinstance(self.example, np.ndarray) and type(power) is int and power == 2
        return np.square(self) if is_square else np.power(self, power)

    def sum(self, axis: Any = None, keepdims: bool = False) -> Any:
        return _writing(np.add.reduce, self, axis, keepdims=keepdims)

    def max(self, axis: Any = None, keepdims: bool = False) -> Any:
        return _writing(np.maximum.reduce, self, axis, keepdims=keepdims)

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> "Value":
        if "out" in options:
            raise TypeError("a recorded function cannot change an array in place; write x = x + y")
        examples = list(map(_example, args))
        if all(type(each) in (int, float) for each in examples):
            return _note(ON_NUMBERS.get(ufunc, ufunc), *args)
        if method != "__call__":
            return _writing(getattr(ufunc, method), *args, **options)
        # Multiplying by the reciprocal of a power of two is exact, and five times as quick.
        if ufunc is np.divide and type(args[1]) is int and frexp(args[1])[0] == 0.5:
            ufunc, args = np.multiply, (args[0], 1 / args[1])
        # NumPy takes twice as long over a call that has a Python number in it.
        dtype = np.result_type(*examples)
        arrays = (np.array(arg, dtype) if type(arg) in (int, float) else arg for arg in args)
        return _writing(ufunc, *arrays, **options)

    def __array_function__(self, call: Function, _: Any, args: Any, options: Any) -> "Value":
        if call not in MAKERS:
            return _note(call, *args, **options)
        made = Value(self.tape, call(self.example, **options))
        made.is_scratch, made.is_filled = call is np.empty_like, call is not np.empty_like
        return made


def _example(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return type(given)(map(_example, given))
    return given.example if isinstance(given, Value) else given


def _values_in(given: Any) -> Iterator[Value]:
    if isinstance(given, Value):
        yield given
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _values_in(each)


def _note(call: Function, *args: Any, **options: Any) -> Value:
    first = next(_values_in(args))
    value = Value(first.tape, call(*map(_example, args), **options), call)
    value.args, value.options, value.varies = args, options, True
    if isinstance(value.example, np.ndarray) and np.may_share_memory(value.example, first.example):
        value.owner, value.varies = first.owner, first.varies
    return value


def _writing(call: Function, *args: Any, **options: Any) -> Value:
    value = _note(call, *args, **options)
    if isinstance(value.example, np.ndarray):
        value.has_out, value.is_scratch, value.varies = True, True, False
    return value


def recorded_call(call: Function, *args: Any) -> Any:
    """`call(*args)`, for a function that is no ufunc but takes its output as a last argument."""
    return _writing(call, *args) if Value in (type(args[0]), type(args[-1])) else call(*args)


def _is_work(value: Value) -> bool:
    """A view of a fixed buffer is taken once, and is no part of a replay."""
    return value.call is not None and (value.owner is value or value.varies)


def _is_read(owner: Value) -> bool:
    calls = (each for each in owner.tape if _is_work(each) and each.call is not operator.setitem)
    return any(read.owner is owner for call in calls for read in _values_in(call.args))


def _without_copies(steps: list[Value]) -> list[Value]:
    """Has `place[...] = f(x)` write f's result straight into the place."""
    kept: list[Value] = []
    for step in steps:
        if step.call is operator.setitem:
            place, _, value = step.args
            if isinstance(value, Value) and _fits(value, place):
                made = next(index for index, each in enumerate(kept) if each is value)
                read_since = (read for later in kept[made + 1 :] for read in _values_in(later.args))
                if all(read.owner is not place.owner for read in read_since):
                    value.target, value.owner = place, place.owner
                    continue
        kept.append(step)
    return kept


def _fits(value: Value, place: Value) -> bool:
    is_alike = value.has_out and (value.shape, value.dtype) == (place.shape, place.dtype)
    is_writable = not place.varies and (place.ndim != 2 or place.example.flags.c_contiguous)
    return is_alike and is_writable and value.target is None


def _root(value: Value) -> int:
    return id(value) if value.owner is value else _root(value.owner)


def _layout(array: Any) -> tuple[Any, ...]:
    return array.shape, array.strides, array.dtype


def _assign_buffers(steps: list[Value], result: Any) -> dict[int, Any]:
    """Reuses the memory of values that are no longer needed, so that large arrays stay in cache."""
    last_use = {_root(value): step for step in steps for value in _values_in(step.args)}
    last_use |= {_root(value): None for value in _values_in(result)}  # type: ignore[misc]
    buffers: dict[int, Any] = {}
    free = defaultdict[tuple[Any, ...], list[Any]](list)

    def release(values: Iterator[Value], step: Value) -> None:
        for value in values:
            if value.owner.is_scratch and last_use.get(_root(value)) is step:
                last_use.pop(_root(value))
                buffer = buffers.get(_root(value), value.owner.example)
                free[_layout(buffer)].append(buffer)

    for step in steps:
        # A call that works entry by entry may write over its own operand, but no other call may.
        if isinstance(step.call, np.ufunc) and not step.call.signature:
            release((value for value in _values_in(step.args) if value.owner is value), step)
        if step.has_out and step.target is None and (spare := free[_layout(step.example)]):
            buffers[id(step)] = spare.pop()
        release(_values_in(step.args), step)
    return buffers


class _Writer:
    """Writes the source of a replay, and collects the objects that it names."""

    def __init__(self, buffers: dict[int, Any]) -> None:
        self._buffers = buffers
        self._variables: dict[int, str] = {}
        self.names: dict[str, Any] = {}

    def text(self, given: Any) -> str:
        if isinstance(given, Value) and given.varies:
            return self._variables.setdefault(id(given), f"v{len(self._variables)}")
        if isinstance(given, list | tuple) and next(_values_in(given), None) is not None:
            return f"[{', '.join(map(self.text, given))}]"
        self.names[name := f"c{len(self.names)}"] = self._fixed(given)
        return name

    def line(self, step: Value) -> str:
        args = list(map(self.text, step.args))
        if step.has_out:
            is_positional = not step.options and step.call not in (np.maximum, np.minimum)
            args.append(self.text(step) if is_positional else f"out={self.text(step)}")
        args += [f"{name}={self.text(value)}" for name, value in step.options.items()]
        call = f"{self.text(step.call)}({', '.join(args)})"
        return f"{self.text(step)} = {call}" if step.varies else call

    def _fixed(self, given: Any) -> Any:
        if not isinstance(given, Value):
            return given
        if given.target is not None:
            return self._fixed(given.target)
        if given.call and not given.has_out:
            return given.call(*map(self._fixed, given.args), **given.options)
        return self._buffers.get(id(given), given.example)


# The networks of a class are mostly alike, so they share their compiled code.
_compile = lru_cache(64)(partial(compile, filename="<replay>", mode="exec"))


def record(function: Function, fixed: Sequence[Any], *examples: Any) -> Function:
    """A quick stand-in for `partial(function, fixed)`. Recording it changes no array.

    `fixed` are arrays whose numbers may change between calls. The stand-in takes arguments shaped
    like `examples`. It returns a list of arrays, or of objects whose attributes are arrays, and
    its next call overwrites them.
    """
    tape: list[Value] = []
    held, inputs = ([Value(tape, each) for each in given] for given in (fixed, examples))
    for value in inputs:
        value.varies = True
    results = function(held, *inputs)
    holders = [vars(each) for each in results if not isinstance(each, Value)]
    kept = [(its, name) for its in holders for name in its if isinstance(its[name], Value)]
    steps = _without_copies(list(filter(_is_work, tape)))
    writer = _Writer(_assign_buffers(steps, [results, [its[name] for its, name in kept]]))
    lines = [f"def replay({', '.join(map(writer.text, inputs))}):", *map(writer.line, steps)]
    lines += [f"{writer.text(its)}[{name!r}] = {writer.text(its[name])}" for its, name in kept]
    exec(_compile("\n    ".join([*lines, f"return {writer.text(results)}"])), writer.names)
    # Each value refers to itself and to the tape, which would keep every example in memory.
    for value in tape:
        vars(value).clear()
    return writer.names.pop("replay")


class Repeated:
    """`partial(function, fixed)`, replayed for each width of `x` that keeps coming."""

    def __init__(self, function: Function, fixed: Sequence[Any]) -> None:
        self._function, self._fixed = function, fixed
        self._calls, self._replays = Counter[int](), dict[int, Function]()

    def __call__(self, x: Any, *more: Any) -> Any:
        if (width := x.shape[-1]) not in self._replays:
            self._calls[width] += 1
            if self._calls[width] <= PLAIN_CALLS:
                return self._function(self._fixed, x, *more)
            self._replays[width] = record(self._function, self._fixed, x, *more)
        return self._replays[width](x, *more)
