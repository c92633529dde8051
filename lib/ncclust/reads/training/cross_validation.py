"""Cross-validation: predictions for held-out loci, and the temperature scaling that they give."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax

from ncclust.reads.training.library import Library
from ncclust.reads.training.prediction import Model, PredictionSettings, predict
from ncclust.support.intervals import run_numbers
from ncclust.support.progress import with_progress
from ncclust.support.settings import SENSITIVE

LOGIT_SCALES = np.geomspace(0.4, 4, 41)


class Validated(NamedTuple):
    model: Model  # fitted to all loci, and calibrated
    calls: np.ndarray  # for each locus, by the model that was fitted without its fold


def genes_of(libraries: Sequence[Library]) -> np.ndarray:
    """A number for each locus of the libraries in turn, shared by copies of a gene and by loci that overlap."""
    copies = np.concatenate([library.copies * len(libraries) + number for number, library in enumerate(libraries)])
    copies = np.unique(copies, return_inverse=True)[1]
    intervals = [interval for library in libraries for interval in library.groups.intervals]
    sites = np.array(run_numbers(intervals, gap=-1), np.int64)
    size = len(copies)
    links = coo_array((np.ones(size), (copies, size + sites)), (2 * size, 2 * size))
    return connected_components(links, directed=False)[1][copies]


def gene_folds(libraries: Sequence[Library], count: int, seed: int) -> np.ndarray:
    """Folds of whole genes, stratified by class."""
    _, first, gene = np.unique(genes_of(libraries), return_index=True, return_inverse=True)
    classes = np.concatenate([library.classes for library in libraries])[first]
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), classes))
    return (np.argsort(order) % count)[gene]


def validated(libraries: Sequence[Library], folds: np.ndarray, fit: Callable[[list[Library], Any], Model]) -> Validated:
    """Logits are scaled by the factor that predicts the held-out loci's classes best.

    `fit` is given the loci to learn from, and the fold that they lack.
    """
    by_library = np.split(folds, np.cumsum([len(library.groups) for library in libraries])[:-1])

    def chosen(fold: int, inside: bool) -> list[Library]:
        loci = (np.flatnonzero((of_loci == fold) == inside) for of_loci in by_library)
        return [library.take(these) for library, these in zip(libraries, loci, strict=True) if len(these)]

    trials, loss = [], np.zeros(len(LOGIT_SCALES))
    numbers = np.unique(folds)
    for fold in with_progress(numbers, "fitting a model without each fold, then one to all loci", len(numbers) + 1):
        model, held_out = fit(chosen(fold, inside=False), fold), chosen(fold, inside=True)
        features = [model.encode(library.groups, library.surroundings) for library in held_out]
        trials.append((fold, model, features))
        for library, encoded in zip(held_out, features, strict=True):
            loss += _losses(model, model.logits(encoded), library)

    factor = float(LOGIT_SCALES[loss.argmin()]) if loss.any() else 1.0
    calls = np.empty(len(folds), object)
    for fold, model, features in trials:
        predictions = (predict(model.calibrated(factor), encoded, PredictionSettings()) for encoded in features)
        calls[folds == fold] = [call for predicted in predictions for call in predicted.calls]
    return Validated(fit(list(libraries), None).calibrated(factor), calls.astype(str))


def _losses(model: Model, logits: np.ndarray, library: Library) -> np.ndarray:
    """At each scale. Label smoothing keeps a few loci, all called right, from making a model certain.

    Cross-entropy suits an SVM's small margins. A network rules some classes out, and smoothed cross-entropy would
    punish that until all its calls were too timid; Brier's score does not.
    """
    truth = library.classes[:, None] == np.array([*model.classes, ""])
    target, weights = 0.99 * truth + 0.01 / truth.shape[1], library.locus_weights() * truth.any(axis=1)
    found = softmax(LOGIT_SCALES[:, None, None] * logits, axis=2)
    losses = (found - target) ** 2 if model.method == SENSITIVE else -target * np.log(found + 1e-12)
    return losses.sum(axis=2) @ weights
