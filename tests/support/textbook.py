"""Backpropagation as a learner writes it, bugs included. It shares nothing with the engine."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


G = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.where(z > 0, z, 0.01 * z),
    "elu": lambda z: np.where(z > 0, z, np.exp(z) - 1),
    "silu": lambda z: z * sigmoid(z),
    "sin": np.sin,
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}
G_PRIME = {
    "sigmoid": lambda z: sigmoid(z) * (1 - sigmoid(z)),
    "tanh": lambda z: 1 - np.tanh(z) ** 2,
    "relu": lambda z: (z > 0).astype(z.dtype),
    "leaky_relu": lambda z: np.where(z > 0, 1, 0.01).astype(z.dtype),
    "elu": lambda z: np.where(z > 0, 1, np.exp(z)),
    "silu": lambda z: sigmoid(z) * (1 + z * (1 - sigmoid(z))),
    "sin": np.cos,
    "linear": np.ones_like,
}


def output_delta(z, y, output, loss, bugs):
    a = G[output](z)
    error = y - a if "flipped_sign" in bugs else a - y
    if loss == "log":
        return error * a * (1 - a) if "extra_output_slope" in bugs else error
    if (loss == "squared") != ("squared_error_factor" in bugs):
        error = 2 * error
    if "missing_output_slope" in bugs:
        return error
    if output == "softmax":
        return (np.diag(a) - np.outer(a, a)) @ error
    return error * G_PRIME[output](z)


def hidden_slope(z, name, bugs):
    a = G[name](z)
    if "slope_of_activation" in bugs:
        return G_PRIME[name](a)
    if "slope_formula_on_z" in bugs:
        return {"sigmoid": z * (1 - z), "tanh": 1 - z**2}[name]
    if "sigmoid_slope_everywhere" in bugs:
        return a * (1 - a)
    return 1 if "missing_hidden_slope" in bugs else G_PRIME[name](z)


def layer_gradient(theta, deltas, inputs, lam, bugs):
    m, total = len(deltas), np.zeros_like(theta)
    for delta, a in zip(deltas, inputs, strict=True):
        total = np.outer(delta, a) + (0 if "last_example_only" in bugs else total)
    grad = total if "missing_average" in bugs else total / m
    if "regularised_bias" in bugs:
        grad += lam / m * theta
    elif "penalty_not_averaged" in bugs:
        grad[:, 1:] += lam * theta[:, 1:]
    elif "penalty_halved" in bugs:
        grad[:, 1:] += lam / (2 * m) * theta[:, 1:]
    elif "penalty_summed" in bugs:
        grad[:, 1:] += lam / m * theta[:, 1:].sum()
    elif "missing_penalty" not in bugs:
        grad[:, 1:] += lam / m * theta[:, 1:]
    if "zero_bias_gradient" in bugs:
        grad[:, 0] = 0
    if "bias_gradient_summed" in bugs:
        grad[:, 0] = grad[:, 0].sum()
    return grad


def textbook(spec, *bugs, dtype=float):
    network, training = spec["network"], spec["training"]
    thetas = [np.array(theta, dtype) for theta in network["theta"]]
    names = [network["activation"]] * (len(thetas) - 1) + [network["output"]]
    inputs, zs, deltas = [[] for _ in thetas], [[] for _ in thetas], []
    for x, y in zip(spec["data"]["x"], spec["data"]["y"], strict=True):
        a = np.array(x, dtype)
        for k, theta in enumerate(thetas):
            inputs[k].append(np.insert(a, 0, 1))
            zs[k].append(theta @ inputs[k][-1])
            a = G[names[k]](zs[k][-1])
        deltas.append(
            output_delta(zs[-1][-1], np.array(y, dtype), names[-1], training["loss"], bugs)
        )

    grads = []
    for k, theta in reversed(list(enumerate(thetas))):
        grads.insert(0, layer_gradient(theta, deltas, inputs[k], training["l2"], bugs))
        if k == 0:
            break
        if "updated_weights" in bugs:
            theta = theta - training["learning_rate"] * grads[0]
        if "gradient_for_weights" in bugs:
            theta = grads[0]
        w = theta[:, :-1] if "dropped_wrong_column" in bugs else theta[:, 1:]
        back = w if "untransposed_weights" in bugs and len(w) == len(w.T) else w.T
        if "averaged_twice" in bugs:
            back = back / len(deltas)
        deltas = [
            back @ delta * hidden_slope(z, names[k - 1], bugs)
            for delta, z in zip(deltas, zs[k - 1], strict=True)
        ]
    return grads


HEADS = [
    ("sigmoid", "log"),
    ("softmax", "log"),
    ("sigmoid", "squared"),
    ("softmax", "half_squared"),
    ("tanh", "half_squared"),
    ("linear", "squared"),
]


def random_case(seed):
    random = np.random.default_rng(seed)
    output, loss = HEADS[random.integers(len(HEADS))]
    sizes = random.integers(1, 5, random.integers(3, 6))
    sizes[-1] += output == "softmax"
    m = random.integers(1, 7)
    return {
        "data": {
            "x": random.uniform(-1, 1, (m, sizes[0])).tolist(),
            "y": np.eye(sizes[-1])[random.integers(sizes[-1], size=m)].tolist(),
        },
        "network": {
            "activation": str(random.choice([*G_PRIME, "sigmoid", "tanh"])),
            "output": output,
            "theta": [
                random.uniform(-1, 1, (sizes[k + 1], sizes[k] + 1)).tolist()
                for k in range(len(sizes) - 1)
            ],
        },
        "training": {"loss": loss, "l2": float(random.choice([0, 0.7, 3])), "learning_rate": 0.5},
    }
