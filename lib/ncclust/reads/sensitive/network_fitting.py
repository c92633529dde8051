"""Fitting the sensitive method's model to labelled loci."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ncclust.reads.annotation.gene_classes import UNKNOWN
from ncclust.reads.loci.read_profiles import ReadProfiles
from ncclust.reads.sensitive.augmentation import FEWEST_READS, augmented, augmented_pairs, highest_rows
from ncclust.reads.sensitive.background import background_loci
from ncclust.reads.sensitive.class_priors import UBIQUITOUS, OutputKinds
from ncclust.reads.sensitive.descriptors import five_prime_bias, profile_descriptors
from ncclust.reads.sensitive.evidence_descriptors import descriptors_of, sources_of
from ncclust.reads.sensitive.locus_evidence import LocusEvidence, evidence_of
from ncclust.reads.sensitive.network_ensemble import fit_network
from ncclust.reads.sensitive.network_model import SensitiveModel
from ncclust.reads.training.library import Library, class_numbers, reference_loci
from ncclust.support.parallel import spans, thread_stream
from ncclust.support.progress import with_progress

COPIES_A_LOCUS, MOST_COPIES = 30, 36_000
COPIES_A_BATCH, MOST_ROWS = 2_000, 3_000
BACKGROUND_SHARE, UNTRIMMED_SHARE = 0.12, 0.22
SHAPE_AXES, SHAPE_PAIRS, SHAPE_RIDGE = 20, 3_000, 0.01
END_BIAS_WEIGHT = 0.7  # against the other axes together


class Examples(NamedTuple):
    """Loci after data augmentation."""

    descriptors: np.ndarray
    kinds: np.ndarray  # names
    untrimmed: np.ndarray


class Taxonomy(NamedTuple):
    """Where a class has several kinds. A kind that is not named here is a class, and occurs in every clade."""

    class_of: Mapping[str, str]
    lacking: Sequence[Collection[str]]  # the kinds that each clade does not have


class Labelled(NamedTuple):
    evidence: LocusEvidence
    kinds: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, libraries: Sequence[Library]) -> "Labelled":
        evidence = LocusEvidence.joined([evidence_of(library.groups, library.surroundings) for library in libraries])
        return cls(
            replace(evidence, profiles=highest_rows(evidence.profiles, MOST_ROWS)),
            np.concatenate([library.classes for library in libraries]),
            np.concatenate([library.locus_weights() for library in libraries]),
        )

    def draw(self, count: int, random: Generator) -> np.ndarray:
        """A class counts as the square root of its size, since other libraries have other proportions."""
        label = np.unique(self.kinds, return_inverse=True)[1]
        chances = self.weights / np.sqrt(np.bincount(label, self.weights))[label]
        return random.choice(len(label), count, p=chances / chances.sum())

    def examples(self, loci: np.ndarray, random: Generator) -> Examples:
        """A copy that lost most of a locus's reads would not have been a locus, and is left out."""
        untrimmed, batches = random.random(len(loci)) < UNTRIMMED_SHARE, spans(len(loci), COPIES_A_BATCH)
        drawn = (augmented(self.evidence.take(loci[a:b]), untrimmed[a:b], random) for a, b in batches)
        described: list[tuple[np.ndarray, np.ndarray]] = []
        thread_stream(
            with_progress(drawn, "augmenting the loci", len(batches)),
            lambda copies: (descriptors_of(copies), copies.profiles.loci.sum(copies.profiles.reads)),
            described.append,
        )
        descriptors, depths = map(np.concatenate, zip(*described, strict=True))
        kept = depths >= FEWEST_READS / 2
        return Examples(descriptors[kept], self.kinds[loci][kept], untrimmed[kept])


def fit_sensitive(libraries: Sequence[Library], seed: int) -> SensitiveModel:
    """The training set is the loci and simulated background, both after data augmentation."""
    random, loci = np.random.default_rng(seed), Labelled.of(libraries)
    drawn = loci.draw(min(COPIES_A_LOCUS * len(loci.kinds), MOST_COPIES), random)
    count = round(BACKGROUND_SHARE * len(drawn))
    evidence = background_loci(count, loci.evidence.source.max(), random)
    background = Labelled(evidence, np.full(count, UNKNOWN), np.ones(count))
    examples = [loci.examples(drawn, random), background.examples(np.arange(count), random)]
    return fit_examples([loci], examples, Taxonomy({}, ()), seed)


def fit_examples(
    studies: Sequence[Labelled], examples: Sequence[Examples], taxonomy: Taxonomy, seed: int
) -> SensitiveModel:
    """The examples give the network, and the studies the shape and the references."""
    descriptors, names, untrimmed = map(np.concatenate, zip(*examples, strict=True))
    kinds, kind = np.unique(names, return_inverse=True)
    outputs, labels, counts = np.unique(2 * kind + untrimmed, return_inverse=True, return_counts=True)
    class_of, kinds_of_outputs = taxonomy.class_of, kinds[outputs // 2]
    priors = np.unique(np.where(np.isin(kinds_of_outputs, UBIQUITOUS), -1, outputs // 2), return_inverse=True)[1]
    clades = np.array([~np.isin(kinds_of_outputs, list(lacking)) for lacking in ((), *taxonomy.lacking)], np.int64)
    classes = sorted({class_of.get(name, name) for name in kinds.tolist()} - {UNKNOWN})

    def numbers(names: np.ndarray) -> np.ndarray:
        return class_numbers(np.array([class_of.get(name, name) for name in names.tolist()]), classes)

    random = np.random.default_rng(seed)
    parts = zip(*studies, strict=True)
    loci = Labelled(LocusEvidence.joined(next(parts)), *map(np.concatenate, parts))
    known = np.flatnonzero(np.isin(loci.kinds, kinds))
    loci = Labelled(loci.evidence.take(known), loci.kinds[known], loci.weights[known])
    kept = reference_loci(loci.weights, random)
    model = SensitiveModel(
        classes,
        fit_network(descriptors, labels, seed),
        *_shape_axes(loci.evidence.profiles.take(loci.draw(SHAPE_PAIRS, random)), random),
        references=np.empty(0),
        reference_classes=numbers(loci.kinds[kept]),
        outputs=OutputKinds(numbers(kinds_of_outputs), priors, outputs % 2, counts / counts.sum(), clades),
        source=int(sources_of(descriptors).max()),
    )
    return replace(model, references=model.embed(descriptors_of(loci.evidence.take(kept))))


def _shape_axes(profiles: ReadProfiles, random: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A centre, and the axes of most variance between loci relative to that between augmentations of one locus.

    Which end dominates varies too much to be among them, but it separates 5' from 3' fragments, so it is added.
    """
    from scipy.linalg import eigh

    first, second = map(profile_descriptors, augmented_pairs(profiles, random))
    both = np.vstack([first, second])
    within = np.cov((first - second).T) / 2 + SHAPE_RIDGE * np.eye(first.shape[1])
    ratios, axes = eigh(np.cov(both.T), within)
    axes = (axes * np.cbrt(np.abs(ratios)))[:, -SHAPE_AXES:]
    end_bias = END_BIAS_WEIGHT * np.sqrt((both @ axes).var(axis=0).sum()) * five_prime_bias(profiles)
    return both.mean(axis=0), np.column_stack([axes, end_bias]).astype(np.float32)
