"""All that the neighbour search needs to know of each item."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ncclust.support.place import Place

PROFILES, STRUCTURES = EVIDENCE = ("profiles", "structures")


@dataclass(frozen=True)
class Ragged:
    """Arrays of different lengths, end to end: item i is values[offsets[i]:offsets[i + 1]]."""

    offsets: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, items: Sequence[np.ndarray], empty: np.ndarray) -> "Ragged":
        """`empty` has no rows, and gives the type and width."""
        return cls(offsets_of([len(item) for item in items]), np.concatenate([empty, *items], dtype=empty.dtype))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        sizes = np.concatenate([part.sizes for part in parts])
        return cls(offsets_of(sizes), np.concatenate([part.values for part in parts]))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, item: int) -> np.ndarray:
        return self.values[self.offsets[item] : self.offsets[item + 1]]

    def span(self, start: int, stop: int) -> "Ragged":
        offsets = self.offsets[start : stop + 1]
        return Ragged(offsets - offsets[0], self.values[offsets[0] : offsets[-1]])

    def take(self, items: np.ndarray) -> "Ragged":
        return Ragged.of([self[item] for item in items], self.values[:0])


def offsets_of(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    offsets[1:] = sizes
    return np.cumsum(offsets, out=offsets)


@dataclass(frozen=True)
class Features:
    """One kind of evidence on a set of items. Nothing in it depends on which other items are present."""

    evidence: str
    method: str
    ids: list[str]
    places: list[Place | None]
    counts: Ragged | None = None  # raw NSPDK counts, as `nspdk.count_features` gives them
    vectors: np.ndarray | None = None  # float32, a row an item, compared by cosine
    columns: Ragged | None = None  # a vector for each position of each item, compared by local alignment
    extras: dict[str, np.ndarray] = field(default_factory=dict)  # a row an item, for other stages such as `classify`
    settings: dict[str, Any] = field(default_factory=dict)  # shards must agree on these
    origins: list[Place | None] | None = None  # the locus of a window, on the genome or on the record it was cut from

    def take(self, items: np.ndarray) -> "Features":
        return replace(
            self,
            ids=[self.ids[item] for item in items],
            places=[self.places[item] for item in items],
            origins=self.origins and [self.origins[item] for item in items],
            counts=None if self.counts is None else self.counts.take(items),
            columns=None if self.columns is None else self.columns.take(items),
            vectors=None if self.vectors is None else self.vectors[items],
            extras={name: values[items] for name, values in self.extras.items()},
        )

    def content_order(self) -> np.ndarray:
        """An order that owes nothing to the input's, so that ties and samples do not either. Ids part equal items."""
        parts = [part for part in (self.counts, self.columns, self.vectors) if part is not None]
        digests = [
            hashlib.sha1(b"".join(part[item].tobytes() for part in parts), usedforsecurity=False).digest()
            for item in range(len(self.ids))
        ]
        return np.array(sorted(range(len(digests)), key=lambda item: (digests[item], self.ids[item])), np.int64)
