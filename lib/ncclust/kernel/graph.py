"""Each item's nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from ncclust.support.place import Place

ABSENT = -1


@dataclass(frozen=True)
class NeighbourGraph:
    """Row i lists the neighbours of item i, closest first, itself excluded, padded with ABSENT."""

    evidence: str  # the first kind of evidence; with the method it selects the clustering rule
    method: str
    ids: list[str]
    places: list[Place | None]
    neighbours: np.ndarray  # int32
    similarities: np.ndarray  # float32; higher is closer
    evalues: np.ndarray | None = None  # float64, where the scores are calibrated
    vectors: np.ndarray | None = None  # the items' unit vectors, where the similarity is their dot product

    def links(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Item, neighbour and similarity of every link."""
        present = self.neighbours != ABSENT
        return np.nonzero(present)[0], self.neighbours[present], self.similarities[present]
