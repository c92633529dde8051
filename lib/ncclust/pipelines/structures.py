"""From folded alignments to features."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from ncclust.kernel.features import STRUCTURES, Features, Ragged
from ncclust.kernel.nspdk import COUNT, count_features
from ncclust.structures.columns import CHANNELS, column_profile
from ncclust.structures.folded import Folded
from ncclust.structures.graph import GRAPH_KERNEL, structure_graphs
from ncclust.support.parallel import process_map, spans
from ncclust.support.settings import PUBLISHED

GRAPHS_A_BATCH = 2048
PROFILES_A_BATCH = 1024


def encode_structures(folded: Sequence[Folded], method: str) -> Features:
    alignments = [item.alignment for item in folded]
    ids, places, origins = ([getattr(item, name) for item in alignments] for name in ("id", "place", "locus"))
    features = Features(STRUCTURES, method, ids, places, origins=origins)
    if method != PUBLISHED:
        parts = process_map(
            lambda span: _profiles(folded[slice(*span)]), spans(len(folded), PROFILES_A_BATCH), "encoding"
        )
        return replace(features, columns=Ragged.joined([_profiles([]), *parts]))
    batches = (structure_graphs(folded[start:stop]) for start, stop in spans(len(folded), GRAPHS_A_BATCH))
    counts = [Ragged.of([], np.empty(0, COUNT)), *(count_features(graphs, GRAPH_KERNEL) for graphs in batches)]
    return replace(features, counts=Ragged.joined(counts), settings=asdict(GRAPH_KERNEL))


def _profiles(folded: Sequence[Folded]) -> Ragged:
    return Ragged.of(list(map(column_profile, folded)), np.empty((0, CHANNELS), np.uint8))
