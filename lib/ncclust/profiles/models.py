"""A model of each method: how it encodes loci, and what it knows of their classes."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from ncclust.kernel.features import PROFILES, Features, Ragged
from ncclust.kernel.nspdk import unit_vectors
from ncclust.kernel.vectors import unit_rows
from ncclust.profiles.attributes import Attributes, attributes_of, binned
from ncclust.profiles.comb import comb_counts
from ncclust.profiles.descriptors import WIDTH, descriptors_of
from ncclust.profiles.groups import BlockGroups
from ncclust.profiles.network import Network, softmax
from ncclust.profiles.piles import piles_of
from ncclust.support.parallel import spans, thread_map
from ncclust.support.settings import PUBLISHED, SENSITIVE

UNKNOWN = "unknown"
DESCRIPTORS = "descriptors"
SHAPE_SHARE = 0.33  # of the similarity; the rest is agreement on the class
LOCI_A_TASK = 500


@dataclass(frozen=True)
class SensitiveModel:
    method: ClassVar[str] = SENSITIVE
    classes: list[str]  # the network's outputs are these, then UNKNOWN
    network: Network
    centre: np.ndarray
    axes: np.ndarray  # descriptors x axes: where loci differ more than copies of one locus do. They know no class.
    references: np.ndarray  # the vectors of training loci, for the nearest-neighbour mode
    reference_classes: np.ndarray

    def encode(self, groups: BlockGroups) -> Features:
        parts = thread_map(
            lambda span: descriptors_of(piles_of(groups.take(np.arange(*span)))),
            spans(len(groups), LOCI_A_TASK),
            "describing loci",
        )
        descriptors = np.concatenate([np.empty((0, WIDTH), np.float32), *parts])
        return Features(
            PROFILES,
            SENSITIVE,
            groups.ids,
            list(groups.places),
            vectors=self.embed(descriptors),
            extras={DESCRIPTORS: descriptors},
            settings={"classes": self.classes, "model": self.network.bias.tolist()},
        )

    def embed(self, descriptors: np.ndarray) -> np.ndarray:
        """Unit vectors. The part that knows no class keeps new classes, and kinds within a class, apart."""
        shape = unit_rows((descriptors.astype(np.float64) - self.centre) @ self.axes)
        belief = np.sqrt(softmax(self.network.logits(descriptors)))
        return np.hstack([np.sqrt(1 - SHAPE_SHARE) * belief, np.sqrt(SHAPE_SHARE) * shape]).astype(np.float32)

    def accepts(self, features: Features) -> bool:
        given = features.extras.get(DESCRIPTORS, np.empty(0))
        return given.shape[1:] == (WIDTH,) and given.dtype == np.float32 and bool(np.isfinite(given).all())

    def logits(self, features: Features) -> np.ndarray:
        return self.network.logits(features.extras[DESCRIPTORS])

    def comparable(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """The loci and the references as rows whose products are similarities."""
        return self.embed(features.extras[DESCRIPTORS]), self.references

    def sharpened(self, factor: float) -> "SensitiveModel":
        # The references hold roots of probabilities, so the factor on the logits is a power on them.
        belief, shape = np.hsplit(self.references, [len(self.classes) + 1])
        belief = np.sqrt(1 - SHAPE_SHARE) * unit_rows(belief**factor)
        references = np.hstack([belief, shape]).astype(np.float32)
        return replace(self, network=self.network.scaled(factor), references=references)


@dataclass(frozen=True)
class PublishedModel:
    method: ClassVar[str] = PUBLISHED
    classes: list[str]
    cuts: np.ndarray
    radius: int
    keys: np.ndarray  # the NSPDK features that have weights, in order
    weights: np.ndarray  # keys x classes: one linear SVM a class
    bias: np.ndarray
    references: Attributes  # the bins of training loci, for the nearest-neighbour mode
    reference_classes: np.ndarray

    def encode(self, groups: BlockGroups) -> Features:
        return comb_features(groups, attributes_of(groups), self.cuts, self.radius)

    def accepts(self, features: Features) -> bool:
        return features.counts is not None and features.settings == _comb_settings(self.cuts, self.radius)

    def logits(self, features: Features) -> np.ndarray:
        """The margins, and 0 for UNKNOWN, which so wins unless some margin is positive."""
        counts = features.counts
        assert counts is not None
        parts = thread_map(
            lambda span: on_keys(counts.span(*span), self.keys) @ self.weights + self.bias,
            spans(len(counts), LOCI_A_TASK),
            "classifying",
        )
        margins = np.concatenate([self.weights[:0], *parts])
        return np.column_stack([margins, np.zeros(len(margins))])

    def comparable(self, features: Features) -> tuple[csr_array, csr_array]:
        assert features.counts is not None
        references = comb_counts(self.references, self.radius)
        keys = np.unique(references.values["key"])
        return on_keys(features.counts, keys), on_keys(references, keys)

    def sharpened(self, factor: float) -> "PublishedModel":
        return replace(self, weights=self.weights * factor, bias=self.bias * factor)


Model = SensitiveModel | PublishedModel


def comb_features(groups: BlockGroups, attributes: Attributes, cuts: np.ndarray, radius: int) -> Features:
    counts = comb_counts(binned(attributes, cuts), radius)
    return Features(PROFILES, PUBLISHED, groups.ids, list(groups.places), counts, settings=_comb_settings(cuts, radius))


def _comb_settings(cuts: np.ndarray, radius: int) -> dict[str, object]:
    return {"cuts": cuts.tolist(), "radius": radius}


def on_keys(counts: Ragged, keys: np.ndarray) -> csr_array:
    """The unit vectors, with a column for each of the sorted keys and none for other features."""
    vectors = unit_vectors(counts)
    columns = np.minimum(np.searchsorted(keys, vectors.indices), len(keys) - 1).astype(np.int32)
    known = np.flatnonzero(keys[columns] == vectors.indices)
    offsets = np.searchsorted(known, vectors.indptr).astype(np.int32)
    return csr_array((vectors.data[known], columns[known], offsets), shape=(len(counts), len(keys)))
