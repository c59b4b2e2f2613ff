"""The mathematics, in NumPy alone. Read layer.py, network.py and backprop.py in that order.

Three habits make it fast, because a small network's time goes on the number of NumPy calls:

- Buffers are allocated once. A call's last argument receives its result: `add(x, y, out)`.
- An example is a column, and each layer's activations sit under a standing row of ones.
- All parameters are one flat vector, and each matrix Θ is a view into it. Likewise, each layer's z
  and a are rows of one array.

Any array may have a leading axis of networks, which are then computed together.
"""
