"""Each hand-out is really run, with a textbook backward pass where the learner's would go."""

import subprocess
import sys

import pytest

COMMANDS = {
    "numpy": [sys.executable, "-c"],
    "pytorch": [sys.executable, "-c"],
    "octave": ["octave", "-qf", "--eval"],
    "javascript": ["node", "-e"],
}
# Each takes X and Y with a row for each example, and leaves the gradients in G1 and G2.
PASSES = {
    "numpy": """
g = lambda z: 1 / (1 + np.exp(-z))
A1 = np.c_[np.ones(m), X]
A2 = np.c_[np.ones(m), g(A1 @ Theta1.T)]
D3 = g(A2 @ Theta2.T) - Y
D2 = (D3 @ Theta2 * SLOPE)[:, 1:]
G1, G2 = D2.T @ A1 / m, D3.T @ A2 / m
G1[:, 1:] += lam / m * Theta1[:, 1:]
G2[:, 1:] += lam / m * Theta2[:, 1:]
""",
    "octave": """
g = @(z) 1 ./ (1 + exp(-z));
A1 = [ones(m, 1) X];
A2 = [ones(m, 1) g(A1 * Theta1')];
D3 = g(A2 * Theta2') - Y;
D2 = D3 * Theta2 .* SLOPE;
G1 = D2(:, 2:end)' * A1 / m; G2 = D3' * A2 / m;
G1(:, 2:end) += lambda / m * Theta1(:, 2:end);
G2(:, 2:end) += lambda / m * Theta2(:, 2:end);
""",
    "javascript": """
const layer = (T, a) => T.map(r => 1 / (1 + Math.exp(-r.reduce((s, w, j) => s + w * a[j], 0))));
const [G1, G2] = [Theta1, Theta2].map(T => T.map(r => r.map((w, j) => j ? lambda / m * w : 0)));
const add = (G, d, a) => d.forEach((e, i) => a.forEach((v, j) => { G[i][j] += e * v / m; }));
X.forEach((x, n) => {
  const a1 = [1, ...x], a2 = [1, ...layer(Theta1, a1)];
  const d3 = layer(Theta2, a2).map((a, k) => a - Y[n][k]);
  const d2 = a2.map((a, j) => SLOPE * d3.reduce((s, d, k) => s + d * Theta2[k][j], 0));
  add(G1, d2.slice(1), a1);
  add(G2, d3, a2);
});
""",
}
SLOPES = {"numpy": "A2 * (1 - A2)", "octave": "A2 .* (1 - A2)", "javascript": "a * (1 - a)"}
SINGLE = {
    "numpy": "X, Y, m, lam = x[None], y[None], 1, 0",
    "octave": "X = x'; Y = y'; m = 1; lambda = 0;",
    "javascript": "const [X, Y, m, lambda] = [[x], [y], 1, 0];",
}
COLUMNS = {"numpy": "X, Y = X.T, Y.T", "octave": "X = X'; Y = Y';", "javascript": ""}
JOIN = {
    "numpy": "Theta# = np.c_[b#, W#]",
    "octave": "Theta# = [b# W#];",
    "javascript": "const Theta# = W#.map((r, i) => [b#[i], ...r]);",
}
SPLIT = {
    "numpy": "dW#, db# = G#[:, 1:], G#[:, 0].reshape(b#.shape)",
    "octave": "dW# = G#(:, 2:end); db# = G#(:, 1);",
    "javascript": "const dW# = G#.map(r => r.slice(1)), db# = G#.map(r => r[0]);",
}


def diagnose_program(http, language, notation, batch, slope):
    request = {"hidden": [3], "outputs": 2, "batch": True, "penalty": True} if batch else {}
    reply = http.post("/api/handout", json=request | {"notation": notation}).json()
    code, apart = reply["code"][language], notation == "wb"
    assert code.isascii()

    def each_layer(line):
        return [line.replace("#", number) for number in "12"]

    lines = [code, *each_layer(JOIN[language] if apart else "")]
    lines.append((COLUMNS[language] if apart else "") if batch else SINGLE[language])
    lines.append(PASSES[language].replace("SLOPE", slope))
    lines += each_layer(SPLIT[language] if apart else "Theta#_grad = G#;")
    lines.append(code.splitlines()[-1].partition(" ")[2])
    command = [*COMMANDS[language], "\n".join(lines)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    return http.post("/api/diagnose", json={"spec": reply["spec"], "gradient": printed}).json()


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("notation", ["theta", "wb"])
@pytest.mark.parametrize(
    "language",
    ["numpy", *(pytest.param(name, marks=pytest.mark.slow) for name in ["octave", "javascript"])],
)
def test_a_handout_runs_and_its_output_is_read_back(http, language, notation, batch):
    right = diagnose_program(http, language, notation, batch, SLOPES[language])
    assert right.get("verdict") == "correct", right
    wrong = diagnose_program(http, language, notation, batch, "1")
    assert [mistake["ids"] for mistake in wrong["mistakes"]] == [["missing_hidden_slope"]]


def test_the_comments_state_the_cost(http):
    request = {"loss": "half_squared", "batch": True, "penalty": True, "notation": "wb"}
    code = http.post("/api/handout", json=request).json()["code"]["numpy"]
    for words in ["J = (a - y)^2 / 2", "averaged over", "lam / (2 * m) * sum(W^2)"]:
        assert words in code


@pytest.mark.parametrize("body", [{"notation": "x"}, {"hidden": [10**6]}, {"output": "linear"}])
def test_a_problem_that_cannot_be_made_is_refused(http, body):
    assert http.post("/api/handout", json=body).status_code == 422


def run(language, code):
    command = [*COMMANDS[language], code]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


LINEAR = {"hidden": [], "inputs": 3, "outputs": 2, "output": "linear", "loss": "half_squared"}
# The gradient of one linear layer. Each is right only if the arrays have the shapes of that layout.
ONE_LAYER = {
    "columns": "D = (W1 @ X + b1 - Y) / m; dW1 = D @ X.T; db1 = D.sum(1).reshape(-1, 1)",
    "rows": "D = (X @ W1 + b1 - Y) / m; dW1 = X.T @ D; db1 = D.sum(0)",
    "torch": "D = (X @ W1.T + b1 - Y) / m; dW1 = D.T @ X; db1 = D.sum(0)",
}
IN_MATLAB = {
    "columns": "D = (W1 * X + b1 - Y) / m; dW1 = D * X'; db1 = sum(D, 2);",
    "rows": "D = (X * W1 + b1 - Y) / m; dW1 = X' * D; db1 = sum(D, 1);",
    "torch": "D = (X * W1' + b1 - Y) / m; dW1 = D' * X; db1 = sum(D, 1);",
}


@pytest.mark.parametrize("layout", ONE_LAYER)
@pytest.mark.parametrize(
    "language",
    ["numpy", *(pytest.param(name, marks=pytest.mark.slow) for name in ["pytorch", "octave"])],
)
def test_each_layout_has_the_shapes_that_its_code_expects(http, language, layout):
    for biases in "trained", "none":
        request = LINEAR | {"batch": True, "layout": layout, "biases": biases}
        reply = http.post("/api/handout", json=request).json()
        code, own = (
            reply["code"][language],
            (IN_MATLAB if language == "octave" else ONE_LAYER)[layout],
        )
        assert ("b1" in code) == (biases == "trained")
        own = own if biases == "trained" else own.replace(" + b1", "")
        printed = run(language, "\n".join([code, own, code.splitlines()[-1][2:]]))
        body = {"spec": reply["spec"], "gradient": printed, "handout": layout}
        assert http.post("/api/diagnose", json=body).json()["verdict"] == "correct", printed


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["theta", "columns", "rows"])
def test_the_octave_text_uses_nothing_that_matlab_lacks(http, layout, tmp_path):
    """MATLAB cannot be had here, so Octave is told to refuse its own extensions."""
    request = {"batch": True, "penalty": True, "layout": layout}
    code = http.post("/api/handout", json=request).json()["code"]["octave"]
    script = tmp_path / "handout.m"
    strict = f"warning('error', 'Octave:language-extension'); source('{script}'); disp(m)"
    script.write_text(code)
    assert run("octave", strict).strip() == "5"
    script.write_text(code + "m += 1;")
    with pytest.raises(subprocess.CalledProcessError):
        run("octave", strict)


def test_the_languages_come_in_the_order_of_their_use(http):
    assert list(http.post("/api/handout", json={}).json()["code"]) == list(COMMANDS)
