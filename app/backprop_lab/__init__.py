"""Backprop Lab from Python, with no server.

>>> import backprop_lab as lab
>>> run = lab.train({"data": {"builtin": "moons"}}, epochs=200)
>>> run.test_accuracy
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from backprop_lab.python.calls import diagnose, gradient_check, load, sweep, trace, train
    from backprop_lab.python.checking import check
    from backprop_lab.python.models import from_model

__all__ = ["check", "diagnose", "from_model", "gradient_check", "load", "sweep", "trace", "train"]


def __getattr__(name: str) -> Any:
    """The command and every worker import this package too, and must not wait for all of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"check": "checking", "from_model": "models"}.get(name, "calls")
    return getattr(import_module(f"backprop_lab.python.{module}"), name)


def __dir__() -> list[str]:
    return __all__
