"""Arrays in the layouts of other libraries. tests/python/test_models.py has the real ones."""

import json
import pickle
import random
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.exports.loading.formats import NoWeightsError
from backprop_lab.exports.loading.reading import read_weights
from backprop_lab.runs.limits import Limits
from tests.support.runs import flat
from tests.support.weights import keras_list, mat, npz, random_layers, safetensors, state_dict

LAYERS = random_layers(2, 5, 3, 1)
ONES = np.ones


def read(data, **options):
    return read_weights(data, Limits(), **options)


def theta_of(layers):
    return [np.column_stack([bias, weight]).tolist() for weight, bias in layers]


def named(layers, weight, bias, turned=False, bias_shape=-1):
    return {
        name.format(number): array
        for number, (w, b) in enumerate(layers, 1)
        for name, array in [(weight, w.T if turned else w), (bias, b.reshape(bias_shape))]
    }


@pytest.mark.parametrize("write", [npz, safetensors])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("weight", "bias", "bias_shape"),
    [
        ("W{}", "b{}", (-1, 1)),
        ("w_{}", "B_{}", (1, -1)),
        ("weights{}", "biases{}", -1),
        ("net.fc{}.weight", "net.fc{}.bias", -1),
        ("sequential/dense_{}/kernel", "sequential/dense_{}/bias", -1),
        ("dense_{}/kernel:0", "dense_{}/bias:0", -1),
    ],
)
def test_named_arrays_are_read_either_way_round(write, turned, weight, bias, bias_shape):
    arrays = named(LAYERS, weight, bias, turned, bias_shape)
    found = read(write(**dict(reversed(arrays.items()))))
    assert found.theta == theta_of(LAYERS)
    assert found.orientation == ("inputs_by_units" if turned else "units_by_inputs")


def test_a_matlab_file_may_have_such_names_too():
    assert read(mat(**named(LAYERS, "W{}", "b{}"))).theta == theta_of(LAYERS)


@pytest.mark.parametrize("layers", [LAYERS, random_layers(4, 1), random_layers(2, *[3] * 11, 1)])
def test_unnamed_arrays_are_read_in_order(layers):
    weights, biases = zip(*layers, strict=True)
    for arrays in keras_list(layers), [*(w.T for w in weights), *biases]:
        assert read(npz(*arrays)).theta == theta_of(layers)


def test_a_layer_may_have_no_bias():
    layers = [(LAYERS[0][0], np.zeros(5)), *LAYERS[1:]]
    arrays, in_order = state_dict(layers), keras_list(layers)
    del arrays["0.bias"], in_order[1]
    assert read(npz(**arrays)).theta == read(npz(*in_order)).theta == theta_of(layers)


@pytest.mark.parametrize(
    ("sizes", "names"),
    [
        ((2, *[3] * 7, 1), None),
        ((2, 3, 3, 1), ["dense", "dense_1", "dense_2"]),
        ((2, 5, 3, 1), ["c", "a", "b"]),
        ((2, 4, 2), ["hidden", "fc_out"]),
        ((4, 3, 2, 3, 4), ["encoder.0", "encoder.2", "decoder.0", "decoder.2"]),
    ],
)
def test_layers_are_put_in_order_though_the_file_sorts_them_by_name(sizes, names):
    layers = random_layers(*sizes)
    arrays = state_dict(layers, names)
    for data in safetensors(**arrays), npz(**dict(sorted(arrays.items()))):
        assert read(data).theta == theta_of(layers)


def test_an_order_that_nothing_tells_is_not_guessed():
    layers = random_layers(2, 4, 2)
    arrays = state_dict(layers, ["up", "down"])
    assert read(npz(**arrays)).theta == theta_of(layers)
    with pytest.raises(RefusedError, match="nothing tells the order"):
        read(safetensors(**arrays))


@pytest.mark.parametrize(
    "arrays",
    [
        named(random_layers(2, 2, 2), "W{}", "b{}"),
        state_dict(random_layers(3, 3)),
        {"W1": np.arange(8).reshape(4, 2), "W2": np.arange(8).reshape(2, 4)},
    ],
)
def test_an_orientation_that_nothing_tells_is_asked_for(arrays):
    with pytest.raises(RefusedError, match=r"^orientation: "):
        read(npz(**arrays))
    first = next(iter(arrays.values()))
    for way, expected in [("units_by_inputs", first), ("inputs_by_units", first.T)]:
        assert (np.array(read(npz(**arrays), orientation=way).theta[0])[:, 1:] == expected).all()


def test_an_orientation_that_does_not_fit_is_refused():
    with pytest.raises(RefusedError, match="feed one another, as inputs_by_units"):
        read(npz(**state_dict(LAYERS)), orientation="inputs_by_units")


def by_hand(kind, raw, header_bytes=0):
    tensor = {"dtype": kind, "shape": [1, 2], "data_offsets": [0, len(raw)]}
    header = json.dumps({"0.weight": tensor}).encode().ljust(header_bytes)
    return len(header).to_bytes(8, "little") + header + raw


@pytest.mark.parametrize(
    ("kind", "raw"),
    [
        *[(f"F{8 * size}", np.array([1.5, -2], f"<f{size}").tobytes()) for size in (2, 4, 8)],
        ("BF16", bytes.fromhex("c03f00c0")),
    ],
)
# Those lengths begin with the marks of a pickle and of an archive.
@pytest.mark.parametrize("header_bytes", [0, 0x0280, 0x4B50])
def test_each_precision_of_safetensors(kind, raw, header_bytes):
    found = read(by_hand(kind, raw, header_bytes), orientation="units_by_inputs")
    assert found.theta == [[[0, 1.5, -2]]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npz(**state_dict(LAYERS), **{"1.weight": ONES(5)}), r"1.weight” \(5\) is neither"),
        (npz(**state_dict(LAYERS), **{"1.running_mean": ONES(5)}), "running_mean"),
        (npz(**state_dict(LAYERS), **{"c.weight": ONES((8, 1, 3, 3))}), "8 × 1 × 3 × 3"),
        (npz(ONES((2, 5)), ONES(5), ONES(5), ONES((5, 1)), ONES(1), ONES(3)), "arr_2"),
        (npz(W1=ONES((4, 2)), b1=ONES(4), b2=ONES(1)), "b2"),
        (npz(W1=ONES((4, 2)), b1=ONES((4, 2))), "b1"),
        (npz(W1=ONES((4, 2)), w1=ONES((4, 2))), "for the same layer"),
        (npz(W1=ONES((4, 2)), b1=ONES(4), W2=ONES((1, 5))), "do not make layers"),
        (npz(W1=ONES((4, 2)), b1=ONES(4) * np.inf), "b1” must hold only finite"),
        (npz(W1=ONES((4, 2), object), b1=ONES(4)), "real numbers"),
        (npz({"W1": ONES((4, 2))}), r"put \*\* before it"),
        (by_hand("I8", b"12"), "not quantised"),
        (by_hand("F32", b"1234"), "damaged"),
        (by_hand("F32", b"12345678", 300_000), "far too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_lab_cannot_run_is_named(data, cause):
    with pytest.raises(RefusedError, match=cause) as caught:
        read(data)
    assert not isinstance(caught.value, NoWeightsError)


def test_other_arrays_are_listed():
    assert read(npz({"epochs": 5}, Theta1=ONES((1, 2)))).unused == ["arr_0"]
    found = read(npz(**named(LAYERS, "W{}", "b{}"), mean=ONES(2), dW1=ONES((5, 2))))
    assert (found.layers, found.unused) == (["W1", "W2", "W3"], ["mean", "dW1"])


@pytest.mark.parametrize(
    "data",
    [
        npz(X=ONES((9, 2)), y=ONES(9), w=ONES(9)),
        mat(height=ONES((9, 1)), weight=ONES((9, 1))),
        npz(ONES((9, 2))),
        npz(ONES((9, 2)), ONES((9, 3))),
        npz(ONES((9, 4, 4)), ONES(9)),
        npz(ONES((100_000, 20)), ONES(100_000)),
        b"a,b\n1,2\n",
    ],
    ids=range(7),
)
def test_a_table_holds_no_weights(data):
    with pytest.raises(NoWeightsError):
        read(data)


@pytest.mark.parametrize("write", [npz, safetensors])
def test_the_parameters_are_limited(write):
    with pytest.raises(OverLimitError, match="37 is past"):
        read_weights(write(**state_dict(LAYERS)), Limits(max_parameters=36))
    with pytest.raises(OverLimitError, match="hidden layers"):
        read_weights(write(**state_dict(LAYERS)), Limits(max_hidden_layers=1))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def archive(name):
    with ZipFile(file := BytesIO(), "w") as entries:
        entries.writestr(name, pickle.dumps(Trap()))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "call"),
    [
        ("it's.pt", archive("model/data.pkl"), "torch.load"),
        ("a.sav", pickle.dumps(Trap()), "joblib.load"),
        ("a\n.pkl", pickle.dumps(Trap(), 0), "joblib.load"),
        ("a.keras", archive("model.weights.h5"), "load_model"),
        ("a.h5", b"\x89HDF\r\n\x1a\n", "load_model"),
    ],
    ids=range(5),
)
def test_a_saved_model_gets_the_line_that_converts_it(name, data, call):
    with pytest.raises(RefusedError) as caught:
        read(data, filename=name)
    _, code = caught.value.cause.split("\n")
    compile(code, "line", "exec")
    assert f"{call}({name!r}" in code


@pytest.mark.parametrize(
    "data", [safetensors(**state_dict(LAYERS)), npz(*keras_list(LAYERS))], ids=range(2)
)
def test_a_damaged_file_is_read_or_refused(data):
    chance, refused = random.Random(0), 0
    for _ in range(500):
        damaged = bytearray(data)
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            assert np.isfinite(flat(read(bytes(damaged)).theta)).all()
        except RefusedError:
            refused += 1
    assert 100 < refused < 500


@pytest.mark.parametrize("write", [npz, safetensors])
@pytest.mark.parametrize(
    "names",
    ["weights_input_hidden bias_hidden weights_hidden_output bias_output", "W_xh b_h W_hy b_y"],
)
def test_a_bias_may_be_named_for_the_layer_that_its_weights_feed(write, names):
    layers = random_layers(4, 5, 3)
    arrays = dict(zip(names.split(), keras_list(layers), strict=True))
    assert read(write(**arrays)).theta == theta_of(layers)
