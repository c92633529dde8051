"""The sensitive method's model: a neural network for the classes of loci, and an embedding for their similarity."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import logsumexp, softmax

from ncclust.reads.loci.block_groups import LOCI_A_TASK, BlockGroups
from ncclust.reads.sensitive.class_priors import OutputKinds, prior_shifts
from ncclust.reads.sensitive.descriptors import PROFILE_WIDTH
from ncclust.reads.sensitive.evidence_descriptors import WIDTH, descriptors_of, lacks_hairpin, sources_of
from ncclust.reads.sensitive.locus_evidence import GENOME_BASES, NO_BASES, Surroundings, evidence_of
from ncclust.similarity.features import Features
from ncclust.support.errors import NcclustError
from ncclust.support.network import Network
from ncclust.support.parallel import spans, thread_map
from ncclust.support.settings import PROFILES, SENSITIVE
from ncclust.support.vectors import unit_rows

DESCRIPTORS, OUTPUT_LOGITS = "descriptors", "output_logits"
SHAPE_SHARE = 0.33  # of the similarity; the rest is agreement on the class
NO_HAIRPIN = -6.0  # on the logit of a miRNA, which has a hairpin by definition, however like one its reads are
IMPOSSIBLE = -50.0  # the logit of a class that the network has no output for


@dataclass(frozen=True)
class SensitiveModel:
    """A model of format 1 has the defaults: it sees the read profile alone, and has an output a class."""

    method: ClassVar[str] = SENSITIVE
    classes: list[str]  # the logits are of these, then of UNKNOWN
    network: Network
    centre: np.ndarray
    axes: np.ndarray  # profile descriptors x axes: the projection to the shape, fitted without labels
    references: np.ndarray  # the embedding of training loci, for the nearest-neighbour mode
    reference_classes: np.ndarray
    outputs: OutputKinds | None = None
    source: int = NO_BASES  # the best source of bases that it was fitted with
    scale: float = 1.0  # of the logits, from calibration

    @property
    def uses_genome(self) -> bool:
        return self.source == GENOME_BASES

    @property
    def width(self) -> int:
        return len(self.network.direct)

    def encode(self, groups: BlockGroups, surroundings: Surroundings | None = None) -> Features:
        around = surroundings or Surroundings.of(groups)
        if not self.uses_genome:
            around = replace(around, stretches=[None] * len(groups))

        def describe(span: tuple[int, int]) -> np.ndarray:
            evidence = evidence_of(groups.span(*span), around.take(np.arange(*span)))
            return descriptors_of(replace(evidence, source=np.minimum(evidence.source, self.source)))

        parts = thread_map(describe, spans(len(groups), LOCI_A_TASK), "describing loci")
        descriptors = np.concatenate([np.empty((0, WIDTH), np.float32), *parts])[:, : self.width]
        logits, extras = self._output_logits(descriptors), {DESCRIPTORS: descriptors}
        settings: dict[str, Any] = {"classes": self.classes, "model": self.network.bias.tolist()}
        if self.outputs is not None:  # what `with_shared_priors` needs
            extras[OUTPUT_LOGITS] = logits
            settings |= {
                "outputs": {name: part.tolist() for name, part in vars(self.outputs).items()},
                "scale": self.scale,
            }
        vectors = self._embedded(logits, descriptors)
        return Features(
            PROFILES, SENSITIVE, groups.ids, list(groups.intervals), vectors=vectors, extras=extras, settings=settings
        )

    def embed(self, descriptors: np.ndarray) -> np.ndarray:
        """Unit vectors of class probabilities and shape. The shape keeps new classes, and subclasses, apart."""
        return self._embedded(self._output_logits(descriptors), descriptors)

    def _embedded(self, logits: np.ndarray, descriptors: np.ndarray) -> np.ndarray:
        shape = unit_rows((descriptors[:, :PROFILE_WIDTH].astype(np.float64) - self.centre) @ self.axes)
        by_class = _class_logits(logits, descriptors, self.classes, self.outputs, self.scale)
        return _vectors(by_class, np.sqrt(SHAPE_SHARE) * shape)

    def accepts(self, features: Features) -> bool:
        given = features.extras.get(DESCRIPTORS, np.empty(0))
        if given.shape[1:] not in ((WIDTH,), (self.width,)) or given.dtype != np.float32:
            return False
        return bool(np.isfinite(given).all() and (sources_of(given[:, : self.width]) <= self.source).all())

    def logits(self, features: Features) -> np.ndarray:
        descriptors = features.extras[DESCRIPTORS]
        return _class_logits(self._output_logits(descriptors), descriptors, self.classes, self.outputs, self.scale)

    def _output_logits(self, descriptors: np.ndarray) -> np.ndarray:
        return self.network(descriptors[:, : self.width].astype(np.float64))

    def comparable(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """The loci and the references as rows whose products are similarities."""
        return self.embed(features.extras[DESCRIPTORS]), self.references

    def calibrated(self, factor: float) -> "SensitiveModel":
        # The references hold square roots of probabilities, so the factor on the logits is a power on them.
        roots, shape = np.hsplit(self.references, [len(self.classes) + 1])
        references = np.hstack([np.sqrt(1 - SHAPE_SHARE) * unit_rows(roots**factor), shape]).astype(np.float32)
        return replace(self, scale=self.scale * factor, references=references)


def with_shared_priors(joined: Features) -> Features:
    """Shards were each embedded with their own class priors. Together they get those of the whole library."""
    if OUTPUT_LOGITS not in joined.extras or joined.vectors is None:
        return joined
    settings, logits = joined.settings, joined.extras[OUTPUT_LOGITS]
    try:
        outputs = OutputKinds(**{name: np.array(part) for name, part in settings["outputs"].items()})
        by_class = _class_logits(logits, joined.extras[DESCRIPTORS], settings["classes"], outputs, settings["scale"])
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise NcclustError("the profile features are damaged; run encode-profiles again") from error
    return replace(joined, vectors=_vectors(by_class, joined.vectors[:, by_class.shape[1] :]))


def _class_logits(
    logits: np.ndarray, descriptors: np.ndarray, classes: list[str], outputs: OutputKinds | None, scale: float
) -> np.ndarray:
    """From the logits of the network's outputs, with the priors that these loci show."""
    if outputs is None:
        return logits
    logits = logits + prior_shifts(logits, outputs)
    by_class = np.full((len(logits), len(classes) + 1), IMPOSSIBLE)
    for number in np.unique(outputs.classes):
        by_class[:, number] = logsumexp(logits[:, outputs.classes == number], axis=1)
    if "miRNA" in classes:
        by_class[:, classes.index("miRNA")] += NO_HAIRPIN * lacks_hairpin(descriptors)
    return scale * by_class


def _vectors(class_logits: np.ndarray, scaled_shape: np.ndarray) -> np.ndarray:
    roots = np.sqrt(softmax(class_logits, axis=1))
    return np.hstack([np.sqrt(1 - SHAPE_SHARE) * roots, scaled_shape]).astype(np.float32)
