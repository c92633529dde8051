"""Fit the column model of the sensitive RNAscClust method, to Rfam 14.2 seeds (CC0, curated by the Rfam team).

Each step aligns examples of some families to each other, and to shuffled and skewed decoys, and moves the model so
that the alignment score less log(length x length) tells relatives from the rest by logistic loss.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from fitting.descent import Adam, network_gradients
from fitting.examples import Family, draw_families, draw_skewed
from fitting.gradient import add_gradient
from ncclust.similarity.smith_waterman import BIAS, GAP_COST, WIDTH, local_scores, quantised
from ncclust.structures.sensitive.column_profiles import BASES, CLOSES, OPENS
from ncclust.structures.sensitive.embedding import INPUTS, MODEL_FILE, ColumnModel, column_inputs, embed
from ncclust.support.network import Network
from ncclust.support.ragged import Ragged

HIDDEN = 32
STEPS = 1200
FAMILIES_A_STEP = 24
RATE = 0.004
DECAY = 0.05
UNRELATED = 200  # for each relative, as the loss weighs them
TRACED = 64  # the pairs of a step that pull hardest


def first_guess(random: np.random.Generator) -> ColumnModel:
    direct = random.normal(0, 0.02, (INPUTS, WIDTH))
    direct[BASES, :4] += 0.9 * np.eye(4)
    direct[OPENS, 4] += 0.4
    direct[CLOSES, 4] -= 0.4
    direct[-1, BIAS], direct[-1, GAP_COST] = -0.12, 1.2
    parts = direct, random.normal(0, 0.4, (INPUTS, HIDDEN)), random.normal(0, 0.01, (HIDDEN, WIDTH))
    return ColumnModel(Network(*(part.astype(np.float32) for part in parts)), np.zeros(()))


def batch(families: list[Family], skewed: list[np.ndarray], random: np.random.Generator) -> tuple[Ragged, np.ndarray]:
    """Queries, then targets; and for each query and target +1 for relatives, -1 if unrelated, or 0 within a clan."""
    appeal = np.array([family.pair_weights.max() for family in families]) ** 0.5
    chosen = [families[k] for k in random.choice(len(families), FAMILIES_A_STEP, False, appeal / appeal.sum())]
    pairs = [random.choice(family.pairs, p=family.pair_weights / family.pair_weights.sum()) for family in chosen]
    queries, targets = (
        [family.profiles[pair[side]] for family, pair in zip(chosen, pairs, strict=True)] for side in (0, 1)
    )
    alike = [skewed[k] for k in random.permutation(len(skewed))]
    queries += alike[:2]
    targets += alike[2:4] + [family.decoys[random.integers(len(family.decoys))] for family in chosen[:6]]
    clans, truth = np.array([family.clan for family in chosen]), -np.ones((len(queries), len(targets)))
    truth[: len(chosen), : len(chosen)] = np.eye(len(chosen)) - (clans[:, None] != clans)
    return Ragged.of(queries + targets, queries[0][:0]), truth


def gradients(model: ColumnModel, profiles: Ragged, truth: np.ndarray, offset: float) -> tuple[list[np.ndarray], float]:
    """Of the loss, by each part of the model and by the offset of the log odds."""
    inputs = column_inputs(profiles)
    vectors = Ragged(profiles.offsets, model.vectors(inputs))
    targets = np.arange(len(truth), len(profiles))
    steps = Ragged(profiles.offsets, quantised(vectors.values))
    odds = local_scores(steps, steps, np.tile(targets, (len(truth), 1)))
    odds += offset - np.log(profiles.sizes[: len(truth), None] * profiles.sizes[targets])
    pull = -truth * expit(-truth * odds) * np.where(truth < 0, UNRELATED / len(targets), 1)
    by_vector = Ragged(profiles.offsets, np.zeros_like(vectors.values))
    for query, target in zip(*np.unravel_index(np.argsort(-np.abs(pull), axis=None)[:TRACED], pull.shape), strict=True):
        if abs(pull[query, target]) > 0.01:
            other = targets[target]
            add_gradient(vectors[query], vectors[other], pull[query, target], by_vector[query], by_vector[other])
    return network_gradients(model.network, inputs, by_vector.values), pull.sum()


def fit(families: list[Family], random: np.random.Generator) -> ColumnModel:
    """Adam, with weight decay in the hidden layer and a rate that falls to 0."""
    model, offset = first_guess(random), -3.0
    skewed = [draw_skewed(random) for _ in range(100)]
    direct, *layers = model.network.direct, model.network.to_hidden, model.network.from_hidden
    adam = Adam([direct, *layers], [direct, *map(np.zeros_like, layers)], DECAY)
    for step in range(1, STEPS + 1):
        by_part, by_offset = gradients(model, *batch(families, skewed[step % len(skewed)], random), offset)
        rate = RATE * (1 - step / STEPS) * min(step / 30, 1)
        offset -= 0.02 * np.clip(by_offset, -3, 3)
        adam.descend(by_part, rate)
    return calibrated(rotated(model, families), families, random)


def rotated(model: ColumnModel, families: list[Family]) -> ColumnModel:
    """The same scores from coordinates in falling order of variance, which the seed index relies on."""
    profiles = Ragged.of([family.profiles[0] for family in families], families[0].profiles[0][:0])
    rotation = np.eye(WIDTH, dtype=np.float32)
    rotation[:BIAS, :BIAS] = np.linalg.svd(model.vectors(column_inputs(profiles))[:, :BIAS], full_matrices=False).Vh.T
    network = model.network
    return replace(model, network=Network(network.direct @ rotation, network.to_hidden, network.from_hidden @ rotation))


def calibrated(model: ColumnModel, families: list[Family], random: np.random.Generator) -> ColumnModel:
    """Set so that one in a thousand pairs of a real and a shuffled alignment has that significance."""
    empty = families[0].profiles[0][:0]
    real = embed(Ragged.of([profile for family in families for profile in family.profiles[:4]], empty), model).vectors
    shuffled = embed(Ragged.of([decoy for family in families for decoy in family.decoys], empty), model).vectors
    drawn = random.integers(len(shuffled), size=(len(real), 200))
    odds = local_scores(real, shuffled, drawn) - np.log(real.sizes[:, None] * shuffled.sizes[drawn])
    return replace(model, chance=np.log(1000) - np.quantile(odds, 0.999))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with alignments/")
    random = np.random.default_rng(1)
    model = fit(list(draw_families(parser.parse_args().data, random)), random)
    np.savez(MODEL_FILE, chance=model.chance, **asdict(model.network))


if __name__ == "__main__":
    main()
