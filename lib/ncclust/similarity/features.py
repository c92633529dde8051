"""All that the neighbour search needs to know of each item."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ncclust.support.intervals import Interval
from ncclust.support.ragged import Ragged


@dataclass(frozen=True)
class Features:
    """One kind of evidence on a set of items. Only the class priors of read profiles depend on the other items."""

    evidence: str
    method: str
    ids: list[str]
    intervals: list[Interval | None]
    counts: Ragged | None = None  # raw NSPDK counts, as `nspdk.count_features` gives them
    vectors: np.ndarray | None = None  # float32, a row an item, compared by cosine
    columns: Ragged | None = None  # a vector for each position of each item, compared by local alignment
    extras: dict[str, np.ndarray] = field(default_factory=dict)  # a row an item, for other stages such as `classify`
    settings: dict[str, Any] = field(default_factory=dict)  # shards must agree on these
    origins: list[Interval | None] | None = None  # a window's locus, on the genome or on its record

    def take(self, items: np.ndarray) -> "Features":
        return replace(
            self,
            ids=[self.ids[item] for item in items],
            intervals=[self.intervals[item] for item in items],
            origins=self.origins and [self.origins[item] for item in items],
            counts=None if self.counts is None else self.counts.take(items),
            columns=None if self.columns is None else self.columns.take(items),
            vectors=None if self.vectors is None else self.vectors[items],
            extras={name: values[items] for name, values in self.extras.items()},
        )

    def content_order(self) -> np.ndarray:
        """The items by a hash of their features, then by id, so that no result depends on the input's order."""
        parts = [part for part in (self.counts, self.columns, self.vectors) if part is not None]
        digests = [
            hashlib.sha1(b"".join(part[item].tobytes() for part in parts), usedforsecurity=False).digest()
            for item in range(len(self.ids))
        ]
        return np.array(sorted(range(len(digests)), key=lambda item: (digests[item], self.ids[item])), np.int64)
