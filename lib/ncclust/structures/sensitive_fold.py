"""The default consensus fold: one inside-outside over the columns, with pair weights fitted to Rfam's structures."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ncclust.structures.alignment import Alignment, content_order
from ncclust.structures.consensus import best_nested, project, reliable
from ncclust.structures.folded import Folded, dot_bracket
from ncclust.structures.inside_outside import inside_outside
from ncclust.structures.pair_evidence import pair_evidence
from ncclust.support.settings import SENSITIVE

MODEL_FILE = Path(__file__).parents[1] / "models" / "fold.json"
LEAST_CONSENSUS_RELIABILITY = 0.3
LARGEST_SCORE = 20


@dataclass(frozen=True)
class FoldModel:
    """From a pair's evidence to the log weights of its roles: a linear map, corrected by one small hidden layer."""

    direct: np.ndarray
    to_hidden: np.ndarray
    from_hidden: np.ndarray
    interiors: np.ndarray  # log weights of small interior loops, by their two sides

    def hidden(self, evidence: np.ndarray) -> np.ndarray:
        return np.maximum(evidence @ self.to_hidden, 0)

    def weights(self, evidence: np.ndarray) -> np.ndarray:
        scores = evidence @ self.direct + self.hidden(evidence) @ self.from_hidden
        return np.exp(np.minimum(scores, LARGEST_SCORE)).astype(np.float64)

    @functools.cached_property
    def interior_weights(self) -> np.ndarray:
        weights = np.exp(self.interiors, dtype=np.float64)
        weights[0, 0] = 0  # that is a stack
        return weights


@functools.cache
def shipped_model() -> FoldModel:
    return FoldModel(**{name: np.array(part, np.float32) for name, part in json.loads(MODEL_FILE.read_text()).items()})


def fold_sensitive(alignment: Alignment, model: FoldModel | None = None) -> Folded:
    model, codes = model or shipped_model(), alignment.codes
    columns, pairs, evidence = pair_evidence(codes[content_order(codes)])
    ensemble = inside_outside(len(columns), pairs, model.weights(evidence), model.interior_weights)
    pairs, reliabilities = reliable(pairs, ensemble.probabilities)
    consensus = columns[best_nested(pairs, reliabilities - LEAST_CONSENSUS_RELIABILITY, len(columns))]
    structure = dot_bracket(project(alignment.rows[0], consensus), len(alignment.residue_columns))
    pairs = columns[pairs].astype(np.int32)
    return Folded(alignment, SENSITIVE, pairs, reliabilities, dot_bracket(consensus, alignment.width), structure)
