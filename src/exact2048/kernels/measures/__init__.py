"""What the fairness tests measure about a spawn, written once for both NumPy and the vector kernels.

A value here holds one unsigned number for each of many spawns. It is a NumPy array or a vector of the compiler's, and
its arithmetic wraps round in the same way in both. Nothing in this package imports Numba.

No verdict on legality rests on these measures. They only decide what the tests bet on, and any bet is fair.
"""
