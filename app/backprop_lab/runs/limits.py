"""How large a run may be. Checked from the spec's numbers, before anything is allocated."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from backprop_lab.base.errors import OverLimitError
from backprop_lab.engine.architecture import Architecture


class Limits(BaseModel):
    max_hidden_layers: int = Field(16, description="hidden layers")
    max_units: int = Field(1024, description="units in a layer")
    max_parameters: int = Field(1_100_000, description="parameters")
    max_examples: int = Field(100_000, description="examples")
    max_work: int = Field(2_000_000_000, description="parameters × examples")
    max_batch_values: int = Field(8_000_000, description="units × batch size")
    max_reply_values: int = Field(10_000_000, description="numbers in one reply")
    max_table_values: int = Field(20_000_000, description="inputs and outputs × rows of a table")
    max_upload_bytes: int = Field(25 * 2**20, description="bytes in an upload")

    def within(self, other: "Limits") -> "Limits":
        names = Limits.model_fields
        least = {name: min(getattr(self, name), getattr(other, name)) for name in names}
        return self.model_copy(update=least)

    def metered(self, meter: Callable[[int], None]) -> "Limits":
        """The same limits, which also tell `meter` of each `reserve`. It refuses by raising."""
        return _Metered(**self.model_dump(), meter=meter)

    def reserve(self, needed: int) -> None:
        """Says how many bytes the work is about to hold in all."""

    def require(self, limit: str, amount: int, field: str) -> None:
        most, what = getattr(self, limit), Limits.model_fields[limit].description
        if amount > most:
            raise OverLimitError(
                field, f"{amount:,} is past this server's limit of {most:,} {what}"
            )

    def check_network(self, architecture: Architecture, examples: int) -> None:
        self.require("max_examples", examples, "data.size")
        self.require("max_hidden_layers", len(architecture.sizes) - 2, "network.hidden")
        self.require("max_units", max(architecture.sizes[1:-1], default=0), "network.hidden")
        self.require("max_units", architecture.sizes[-1], "data")
        self.require("max_parameters", architecture.parameters, "network.hidden")
        self.require("max_work", architecture.parameters * examples, "network.hidden")

    def check_batch(self, architecture: Architecture, width: int) -> None:
        self.require("max_batch_values", sum(architecture.sizes) * width, "training.batch_size")


class _Metered(Limits):
    meter: Callable[[int], None]

    def reserve(self, needed: int) -> None:
        self.meter(needed)
