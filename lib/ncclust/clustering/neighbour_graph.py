"""Each item's nearest neighbours."""

from dataclasses import dataclass, replace

import numpy as np

from ncclust.support.intervals import Interval

ABSENT = -1


@dataclass(frozen=True)
class Windows:
    """The neighbours of windows, where some items are too long to be compared whole. A short item is one window."""

    spans: np.ndarray  # int32 rows of item, first column and end of the column profile
    neighbours: np.ndarray
    similarities: np.ndarray


@dataclass(frozen=True)
class NeighbourGraph:
    """Row i lists the neighbours of item i, closest first, itself excluded, padded with ABSENT."""

    evidence: str  # the first kind of evidence; with the method it selects the clustering rule
    method: str
    ids: list[str]
    intervals: list[Interval | None]
    neighbours: np.ndarray  # int32
    similarities: np.ndarray  # float32; higher is closer
    evalues: np.ndarray | None = None  # float64, where the scores are calibrated
    vectors: np.ndarray | None = None  # the items' unit vectors, where the similarity is their dot product
    origins: list[Interval | None] | None = None  # as in Features
    windows: Windows | None = None

    def reordered(self, items: np.ndarray) -> "NeighbourGraph":
        """The same graph, with the items in this order."""
        renumbered = np.append(np.argsort(items), ABSENT).astype(np.int32)
        windows = self.windows
        if windows:
            windows = replace(windows, spans=np.column_stack([renumbered[windows.spans[:, 0]], windows.spans[:, 1:]]))
        return replace(
            self,
            windows=windows,
            ids=[self.ids[item] for item in items],
            intervals=[self.intervals[item] for item in items],
            origins=self.origins and [self.origins[item] for item in items],
            neighbours=renumbered[self.neighbours[items]],
            similarities=self.similarities[items],
            evalues=None if self.evalues is None else self.evalues[items],
            vectors=None if self.vectors is None else self.vectors[items],
        )

    def closest(self, count: int | None) -> "NeighbourGraph":
        return replace(
            self,
            neighbours=self.neighbours[:, :count],
            similarities=self.similarities[:, :count],
            evalues=None if self.evalues is None else self.evalues[:, :count],
        )

    def links(self, chosen: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Item, neighbour and similarity of every link, or of those in a mask."""
        present = (self.neighbours != ABSENT) & chosen
        return np.nonzero(present)[0], self.neighbours[present], self.similarities[present]
