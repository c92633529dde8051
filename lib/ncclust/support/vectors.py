"""Dense vectors."""

import numpy as np

from ncclust.support.ragged import run_starts


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1; a row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def distinct_count(values: np.ndarray) -> int:
    """By sorting. np.unique hashes, which is far slower where most values differ."""
    return int(run_starts(np.sort(values)).sum())
