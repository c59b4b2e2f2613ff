"""Saved models that are not read, each with the line of Python that converts it."""

import re

from backprop_lab.base.errors import RefusedError

PYTORCH = (
    "it is a PyTorch file, which is never opened here, since a pickle can run code. This line "
    "converts a saved state_dict. For a whole model or a checkpoint, put model.state_dict() in "
    "place of torch.load(…).",
    'import numpy, torch; numpy.savez("weights.npz", **{k: v.detach().cpu().double().numpy() '
    'for k, v in torch.load(FILE, map_location="cpu").items()})',
)
PICKLE = (
    "it is a pickle, which is never opened here, since it can run code. If you trust it, this line "
    "converts a scikit-learn MLP. For a dict of arrays, put **m in place of the two lists. Save a "
    "table as CSV.",
    "import joblib, numpy; m = joblib.load(FILE); "
    'numpy.savez("weights.npz", *m.coefs_, *m.intercepts_)',
)
KERAS = (
    "it is a Keras or HDF5 file, which is not read here. This line converts a saved model. If the "
    "file has only weights, put your model in place of keras.models.load_model(…). Save a table "
    "as CSV.",
    'import keras, numpy; numpy.savez("weights.npz", '
    "*keras.models.load_model(FILE, compile=False).get_weights())",
)
# The number that PyTorch pickled first, before its files were archives.
OLD_PYTORCH_MARK = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")
LONGEST_NAME = 200


def _conversion(data: bytes, entries: list[str], filename: str) -> tuple[str, str] | None:
    if any(entry.endswith("/data.pkl") for entry in entries) or OLD_PYTORCH_MARK in data[:32]:
        return PYTORCH
    if "model.weights.h5" in entries or data.startswith(b"\x89HDF"):
        return KERAS
    # Only its name tells of a pickle that is compressed, or in the oldest protocols.
    if re.match(rb"\x80[\x02-\x05]", data) or re.search(r"(?i)\.(pkl|pickle|joblib)$", filename):
        return PICKLE
    return None


def refuse_saved_model(data: bytes, entries: list[str], filename: str) -> None:
    """`entries` names an archive's files. The refusal's second line is the code."""
    if conversion := _conversion(data, entries, filename):
        advice, code = conversion
        name = repr(filename[-LONGEST_NAME:] or "model")
        raise RefusedError("file", f"{advice}\n{code.replace('FILE', name)}")
