"""Integer hashing for the kernels."""

import numpy as np

from ncclust.support.compiled import compiled


@compiled
def mix(first: np.uint64, second: np.uint64) -> np.uint64:
    """A 64-bit hash of an ordered pair, with SplitMix64's multipliers."""
    value = first * np.uint64(0x9E3779B97F4A7C15) + second + np.uint64(1)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))
