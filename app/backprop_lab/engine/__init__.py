"""The mathematics, in NumPy alone. Start at backprop.py, which has the forward and backward passes.

- An example is a column, so z, a and δ have a row for each unit.
- Column 0 of each Θ is the bias, which meets a row of ones above the activations.
- All parameters are one flat vector, and each Θ is a view of a part of it.
- Any array may have a leading axis of networks, which are then computed together. That is why the
  code writes `a[..., 1:, :]` for `a[1:]`, and `theta.mT` for `theta.T`.

Nothing here is written for speed. Training records these same expressions once, with replay.py,
and repeats the NumPy calls that they made.
"""
