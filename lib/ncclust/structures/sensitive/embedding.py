"""From column profiles to the embedding that `similarity.smith_waterman` aligns.

A neural network sees one column and averages over its surroundings, so it can weigh a match by conservation and
composition but cannot recognise a family. Its scores are in nats: log odds of two columns being homologous.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ncclust.similarity.aligned_space import Sequences, composition_biases
from ncclust.similarity.smith_waterman import GAP_COST, WIDTH, quantised
from ncclust.structures.sensitive.column_profiles import BASES, CHANNELS, CLOSES, FIRST_OPENING, FULL, OPENS
from ncclust.support.compiled import compiled
from ncclust.support.network import Network
from ncclust.support.parallel import spans, thread_map
from ncclust.support.ragged import Ragged

MODEL_FILE = Path(__file__).parents[2] / "models" / "columns.npz"
NEAR, WIDE = 2, 20  # columns on each side that count as surroundings
INPUTS = CHANNELS + 12
LEAST_GAP_COST = 0.1
SEED_OFFSETS = (0, 1, 2, 3, 5)  # a spaced seed: the consensus bases here, and whether the first one pairs


@dataclass(frozen=True)
class ColumnModel:
    network: Network
    chance: np.ndarray  # a shuffled pair reaches the score s with probability length x length x exp(-s - chance)

    def vectors(self, inputs: np.ndarray) -> np.ndarray:
        vectors = self.network(inputs)
        vectors[:, GAP_COST] = np.maximum(vectors[:, GAP_COST], LEAST_GAP_COST)
        return vectors


@functools.cache
def shipped_model() -> ColumnModel:
    with np.load(MODEL_FILE) as arrays:
        parts = dict(arrays)
    return ColumnModel(chance=parts.pop("chance"), network=Network(**parts))


def column_inputs(profiles: Ragged) -> np.ndarray:
    """A row a column, each input centred near 0; the last is a constant."""
    return _column_inputs(profiles.offsets, profiles.values)


def embed(profiles: Ragged, model: ColumnModel) -> Sequences:
    vectors, seeds = np.empty((len(profiles.values), WIDTH), np.int16), np.empty(len(profiles.values), np.int32)
    chance, biases = float(model.chance), np.empty(len(profiles))

    def fill(span: tuple[int, int]) -> None:
        columns, part = slice(*profiles.offsets[list(span)]), profiles.span(*span)
        vectors[columns], seeds[columns] = quantised(model.vectors(column_inputs(part))), spaced_seeds(part)
        biases[slice(*span)] = composition_biases(Ragged(part.offsets, vectors[columns]), chance)

    thread_map(fill, spans(len(profiles), 64), "embedding columns")
    return Sequences(Ragged(profiles.offsets, vectors), seeds, chance, biases)


def spaced_seeds(profiles: Ragged) -> np.ndarray:
    """The spaced seed that starts at each column, or -1 near a profile's end."""
    bases = profiles.values[:, BASES].argmax(axis=1)
    opens, closes = (profiles.values[:, side].sum(axis=1, dtype=np.int64) for side in (OPENS, CLOSES))
    seeds = np.argmax([FULL - opens - closes, opens, closes], axis=0)
    for offset in SEED_OFFSETS:
        seeds = 4 * seeds + np.roll(bases, -offset)
    remaining = np.repeat(profiles.offsets[1:], profiles.sizes) - np.arange(len(seeds))
    return np.where(remaining > SEED_OFFSETS[-1], seeds, -1)


@compiled
def _column_inputs(offsets: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """The channels; occupancy and conservation; averages nearby and over a wide window; pairing; the constant."""
    inputs, sums = np.empty((len(profiles), INPUTS), np.float32), np.zeros((len(profiles) + 1, 6))
    for column, own in enumerate(inputs):
        occupancy, conservation, paired = 0.0, -0.6, -0.5
        for channel in range(CHANNELS):
            own[channel] = profiles[column, channel] / FULL
            occupancy += own[channel] * (channel < FIRST_OPENING)
            paired += own[channel] * (channel >= FIRST_OPENING)
        for base in range(FIRST_OPENING):
            own[base] -= occupancy / 4
            conservation += own[base] ** 2 / 0.75
            sums[column + 1, 2 + base] = sums[column, 2 + base] + 3 * own[base]
        sums[column + 1, 0], sums[column + 1, 1] = sums[column, 0] + conservation, sums[column, 1] + paired
        own[CHANNELS], own[CHANNELS + 1], own[INPUTS - 2], own[INPUTS - 1] = occupancy - 1, conservation, paired, 1
    for item in range(len(offsets) - 1):
        for column in range(offsets[item], offsets[item + 1]):
            for reach, to, count in ((NEAR, CHANNELS + 2, 2), (WIDE, CHANNELS + 4, 6)):
                first, last = max(column - reach, offsets[item]), min(column + reach + 1, offsets[item + 1])
                for summed in range(count):
                    inputs[column, to + summed] = (sums[last, summed] - sums[first, summed]) / (last - first)
    return inputs
