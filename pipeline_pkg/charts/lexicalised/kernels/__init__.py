"""Numba kernels for the CPU. Spans are inclusive: `first` to `last`."""
