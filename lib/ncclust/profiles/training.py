"""Fitting a model of either method to labelled loci."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ncclust.profiles.attributes import Attributes, attributes_of, binned, equal_frequency_cuts
from ncclust.profiles.background import background_piles
from ncclust.profiles.comb import CombSettings, comb_counts
from ncclust.profiles.descriptors import descriptors_of, five_prime_lean
from ncclust.profiles.groups import BlockGroups
from ncclust.profiles.models import UNKNOWN, PublishedModel, SensitiveModel, on_keys
from ncclust.profiles.network import fit_network
from ncclust.profiles.piles import Piles, joined_piles, piles_of
from ncclust.profiles.variation import highest_rows, twins, varied
from ncclust.support.parallel import spans

COPIES_A_LOCUS, MOST_COPIES = 30, 36_000
COPIES_A_BATCH, MOST_ROWS = 2_000, 10_000
BACKGROUND_SHARE = 0.12
SHAPE_AXES, SHAPE_PAIRS, SHAPE_RIDGE = 20, 3_000, 0.01
LEAN_WEIGHT = 0.7  # against the other axes together
MOST_REFERENCES = 2_000
MOST_KEYS = 20_000
MEMBER_WEIGHT = 2.5  # in an SVM, where the other classes together outnumber a class's own


@dataclass(frozen=True)
class Library:
    """Labelled loci."""

    groups: BlockGroups
    classes: np.ndarray
    copies: np.ndarray  # loci that share their reads have one number
    weight: float = 1.0  # below 1 for one of several libraries of a study

    def take(self, loci: np.ndarray) -> "Library":
        return Library(self.groups.take(loci), self.classes[loci], self.copies[loci], self.weight)

    def locus_weights(self) -> np.ndarray:
        """Gene copies count as one gene."""
        return self.weight / np.bincount(self.copies)[self.copies]


@dataclass(frozen=True)
class Examples:
    piles: Piles
    classes: np.ndarray


def fit_sensitive(libraries: Sequence[Library], seed: int, simulated: Examples | None = None) -> SensitiveModel:
    """The network sees varied copies of the loci, background, and a varied copy of each `simulated` locus."""
    random = np.random.default_rng(seed)
    piles = highest_rows(joined_piles([piles_of(library.groups) for library in libraries]), MOST_ROWS)
    names = np.concatenate([library.classes for library in libraries])
    weights = np.concatenate([library.locus_weights() for library in libraries])
    chances = _balanced(names, weights)
    drawn = random.choice(len(names), min(COPIES_A_LOCUS * len(names), MOST_COPIES), p=chances)
    background = background_piles(round(BACKGROUND_SHARE * len(drawn)), random)
    inputs, truth = [_varied_descriptors(piles, drawn, random)], [names[drawn]]
    for examples in filter(None, (simulated, Examples(background, np.full(len(background), UNKNOWN)))):
        inputs.append(_varied_descriptors(examples.piles, np.arange(len(examples.piles)), random))
        truth.append(examples.classes)

    classes = sorted(set(np.concatenate(truth).tolist()) - {UNKNOWN})
    network = fit_network(np.concatenate(inputs), _numbered(np.concatenate(truth), classes), seed)
    centre, axes = _shape_axes(piles.take(drawn[:SHAPE_PAIRS]), random)
    kept = _references(weights, random)
    model = SensitiveModel(classes, network, centre, axes, np.empty(0), _numbered(names[kept], classes))
    return replace(model, references=model.embed(descriptors_of(piles.take(kept))))


def fit_published(libraries: Sequence[Library], seed: int, settings: CombSettings) -> PublishedModel:
    from sklearn.linear_model import SGDClassifier

    attributes = Attributes.joined([attributes_of(library.groups) for library in libraries])
    names = np.concatenate([library.classes for library in libraries])
    weights = np.concatenate([library.locus_weights() for library in libraries])
    cuts = equal_frequency_cuts(attributes, settings.bins)
    bins = binned(attributes, cuts)
    counts = comb_counts(bins, settings.radius)
    keys, holders = np.unique(counts.values["key"], return_counts=True)
    keys = np.sort(keys[np.argsort(-holders, kind="stable")[:MOST_KEYS]])
    vectors, classes = on_keys(counts, keys), sorted(set(names.tolist()))
    svm = partial(SGDClassifier, max_iter=15, tol=None, average=True, random_state=seed)
    machines = [
        svm().fit(vectors, members, sample_weight=np.where(members, MEMBER_WEIGHT, 1) * weights / weights.mean())
        for members in (names == name for name in classes)
    ]
    coefficients = np.column_stack([machine.coef_[0] for machine in machines]).astype(np.float32)
    bias = np.array([machine.intercept_[0] for machine in machines], np.float32)
    kept = _references(weights, np.random.default_rng(seed))
    labels = _numbered(names[kept], classes)
    return PublishedModel(classes, cuts, settings.radius, keys, coefficients, bias, bins.take(kept), labels)


def _numbered(names: np.ndarray, classes: list[str]) -> np.ndarray:
    return np.where(names == UNKNOWN, len(classes), np.searchsorted(classes, names))


def _balanced(names: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Chances by which a class is drawn as the root of its size, since other libraries have other proportions."""
    label = np.unique(names, return_inverse=True)[1]
    chances = weights / np.sqrt(np.bincount(label, weights))[label]
    return chances / chances.sum()


def _references(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    count = min(len(weights), MOST_REFERENCES)
    return np.sort(random.choice(len(weights), count, replace=False, p=weights / weights.sum()))


def _varied_descriptors(piles: Piles, loci: np.ndarray, random: np.random.Generator) -> np.ndarray:
    batches = (piles.take(loci[start:stop]) for start, stop in spans(len(loci), COPIES_A_BATCH))
    return np.concatenate([descriptors_of(varied(batch, random)) for batch in batches])


def _shape_axes(piles: Piles, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A centre, and the axes along which loci differ most for how much two copies of one locus differ.

    Which end of an RNA dominates varies too much to be among them, yet it parts kinds of fragment; so it is added.
    """
    from scipy.linalg import eigh

    first, second = map(descriptors_of, twins(piles, random))
    both = np.vstack([first, second])
    within = np.cov((first - second).T) / 2 + SHAPE_RIDGE * np.eye(first.shape[1])
    ratios, axes = eigh(np.cov(both.T), within)
    axes = (axes * np.cbrt(np.abs(ratios)))[:, -SHAPE_AXES:]
    lean = LEAN_WEIGHT * np.sqrt((both @ axes).var(axis=0).sum()) * five_prime_lean(piles)
    return both.mean(axis=0), np.column_stack([axes, lean]).astype(np.float32)
