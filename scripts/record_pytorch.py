"""Records what PyTorch's optimisers do, for the tests to follow. Needs `pip install torch`."""

import json
from pathlib import Path
from typing import Any

import torch

from backprop_lab.engine.optimisers import OPTIMISERS, InPyTorch

OUT = Path(__file__).parent.parent / "tests/fixtures/pytorch_optimisers.json"
STEPS, RATE, L2, L1 = 25, 0.05, 0.3, 0.1


def record(name: str, stock: InPyTorch) -> dict[str, Any]:
    torch.manual_seed(0)
    x, labels = torch.randn(7, 2), torch.arange(7) % 3
    layers = [torch.nn.Linear(2, 3), torch.nn.Linear(3, 3)]
    model = torch.nn.Sequential(layers[0], torch.nn.Tanh(), layers[1])

    def theta() -> list[Any]:
        return [torch.cat([layer.bias[:, None], layer.weight], 1).tolist() for layer in layers]

    spec = {
        "data": {"x": x.tolist(), "y": torch.eye(3)[labels].tolist()},
        "network": {"activation": "tanh", "output": "softmax", "theta": theta()},
        "training": {"optimizer": name, "learning_rate": RATE, "batch_size": 3, "l2": L2, "l1": L1},
    }
    optimiser = getattr(torch.optim, stock.name)(model.parameters(), lr=RATE, **stock.settings)
    after = {}
    for step in range(STEPS):
        rows = slice(step % 3 * 3, step % 3 * 3 + 3)
        penalty = sum(L2 / 2 * (k.weight**2).sum() + L1 * k.weight.abs().sum() for k in layers)
        optimiser.zero_grad()
        (torch.nn.functional.cross_entropy(model(x[rows]), labels[rows]) + penalty / 7).backward()
        optimiser.step()
        if step + 1 in (1, 2, 10, STEPS):
            after[step + 1] = theta()
    return {"spec": spec, "theta_after": after}


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    runs = {name: record(name, o.in_pytorch) for name, o in OPTIMISERS.items() if o.in_pytorch}
    OUT.write_text(json.dumps({"source": f"PyTorch {torch.__version__}", "runs": runs}) + "\n")
