"""Reads NumPy's and MATLAB's arrays, without ever unpickling, and makes columns of them."""

import io
import re
from collections import Counter
from itertools import islice
from math import prod
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data import matlab
from backprop_lab.data.tables import errors
from backprop_lab.data.tables.columns import gaps_among_words, text_column
from backprop_lab.data.tables.layout import unique_names
from backprop_lab.data.tables.table import Column
from backprop_lab.data.tables.wording import counted, listed, quoted

# NumPy and spreadsheets write no other methods, and zipfile unpacks those without a bound.
BOUNDED_METHODS = ZIP_STORED, ZIP_DEFLATED
TARGET = re.compile(r"y|labels?|targets?|class(es)?", re.IGNORECASE)
PART = re.compile(r"_?(train(ing)?|test|val(id(ation)?)?)_?", re.IGNORECASE)


def _skip(names: list[str], why: str, notes: list[str]) -> None:
    if names:
        notes.append(f"Skipped {listed([quoted(name) for name in names])}: {why}.")


def load_npy(data: bytes, name: str) -> Array:
    if re.search(rb"'\|O'", data.partition(b"\n")[0]):
        raise errors.TableError(
            f"{quoted(name)} holds Python objects, which are never unpickled; "
            "save it with .astype(float) or .astype(str)"
        )
    array: Array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    return array


def load_npz(archive: ZipFile) -> dict[str, Array]:
    files = {e.filename[:-4]: e for e in archive.infolist() if e.filename.endswith(".npy")}
    errors.require(len(files), errors.MOST_COLUMNS, "arrays")
    arrays = {}
    for name, entry in files.items():
        with archive.open(entry) as file:
            # Without a size, zipfile unpacks all that there is before it cuts it short.
            arrays[name] = load_npy(file.read(entry.file_size), name)
    return arrays


def load_mat(data: bytes, max_bytes: int, notes: list[str]) -> dict[str, Array]:
    if data.startswith(b"MATLAB 7.3"):
        raise errors.TableError("MATLAB's v7.3 files are not read; save it with save -v7")
    try:
        found = list(islice(matlab.variables(data, max_bytes), errors.MOST_COLUMNS + 1))
    except matlab.UnpacksTooLargeError:
        raise errors.past_limit(max_bytes, "bytes, once unpacked") from None
    errors.require(len(found), errors.MOST_COLUMNS, "arrays")
    # MATLAB keeps the insides of its objects in an array without a name.
    plain = [variable for variable in found if variable.holds and variable.name]
    errors.require_cells(sum(prod(variable.shape) for variable in plain))
    others = [variable.name for variable in found if not variable.holds]
    _skip(others, "only full matrices of real numbers or characters are read", notes)
    return matlab.load(data, plain)


def _join_parts(arrays: dict[str, Array], notes: list[str]) -> dict[str, Array]:
    """X_train and X_test become X, provided that every such array has the same parts."""
    groups: dict[str, dict[str, str]] = {}
    for name in arrays:
        if (part := PART.search(name)) and (stem := PART.sub("", name)) and stem not in arrays:
            groups.setdefault(stem, {})[part[1].lower()] = name
    if len({frozenset(parts) for parts in groups.values()}) != 1:
        return arrays
    arrays = dict(arrays)
    for stem, parts in groups.items():
        names = [parts[part] for part in sorted(parts)]
        if len(names) > 1 and len({arrays[name].shape[1:] for name in names}) == 1:
            arrays[stem] = np.concatenate([arrays.pop(name) for name in names])
            notes.append(f"Joined {listed([quoted(n) for n in names])}; they are split afresh.")
    return arrays


def _row_count(arrays: dict[str, Array]) -> int:
    largest = max(arrays.values(), key=np.size)
    votes = Counter(len(array) for array in arrays.values() if array is not largest)
    turned = largest.ndim == 2 and not votes[len(largest)]
    lengths = {array.shape[-1] for name, array in arrays.items() if TARGET.fullmatch(name)}
    return int(largest.shape[-1] if turned and largest.shape[-1] in lengths else len(largest))


def _column(name: str, values: Array, notes: list[str]) -> Column:
    if values.dtype.kind in "US":
        cells = np.char.decode(values, "utf-8") if values.dtype.kind == "S" else values
        words = [cell.encode(errors="replace").decode() for cell in cells]
        return text_column(name, words, gaps_among_words(words, None), notes)
    numbers = values.astype(float)
    if infinite := int(np.isinf(numbers).sum()):
        notes.append(f"In {quoted(name)}, took {counted(infinite, 'infinite cell')} as missing.")
    return Column(name, np.where(np.isinf(numbers), np.nan, numbers))


def _is_one_hot(matrix: Array) -> bool:
    numeric = matrix.dtype.kind in "biuf" and matrix.shape[1] > 1
    return bool(numeric and np.isin(matrix, (0, 1)).all() and (matrix.sum(axis=1) == 1).all())


@np.errstate(all="ignore")
def array_columns(arrays: dict[str, Array], max_rows: int, notes: list[str]) -> tuple[Column, ...]:
    weights = [name for name in arrays if re.fullmatch(r"theta_?\d+", name, re.IGNORECASE)]
    if weights and not any(map(TARGET.fullmatch, arrays)):
        raise errors.TableError(f"this file holds weights ({listed(weights)}), not examples")
    for name, array in list(arrays.items()):
        if array.dtype.names:
            arrays |= {field: array[field] for field in array.dtype.names}
            del arrays[name]
    usable = {
        name: array.ravel() if array.size in array.shape else array
        for name, array in arrays.items()
        if array.size > 1
        and array.dtype.kind in "biufUS"
        and array.itemsize
        and name not in weights
    }
    _skip([name for name in arrays if name not in usable], "not columns of numbers or text", notes)
    if not usable:
        raise errors.TableError("there are no arrays of numbers in it. " + " ".join(notes))
    usable = _join_parts(usable, notes)
    rows = _row_count(usable)
    errors.require(rows, max_rows, "rows")
    errors.require_shape(rows, sum(array.size for array in usable.values()) // rows)

    named: list[tuple[str, Array]] = []
    for name in sorted(usable, key=lambda name: bool(TARGET.fullmatch(name))):
        array = usable[name]
        if len(array) != rows and array.shape[1:] == (rows,):
            array = array.T
            notes.append(f"Turned {quoted(name)}, which had a column for each example.")
        if len(array) != rows:
            cause = f"{quoted(name)} has {counted(len(array), 'row')}, not {rows:,}"
            if TARGET.fullmatch(name):
                raise errors.TableError(f"{cause} as the other arrays have")
            notes.append(f"Skipped an array: {cause}.")
            continue
        matrix = array.reshape(rows, -1)
        if TARGET.fullmatch(name) and _is_one_hot(matrix):
            matrix = matrix.argmax(axis=1)[:, None] + 1
            notes.append(f"{quoted(name)} was one-hot; its classes are numbered from 1.")
        single = matrix.shape[1] == 1
        named += [(name if single else f"{name}{k}", part) for k, part in enumerate(matrix.T, 1)]
    names = unique_names([name or "unnamed" for name, _ in named], notes)
    return tuple(_column(name, part, notes) for name, (_, part) in zip(names, named, strict=True))
