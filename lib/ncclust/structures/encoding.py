"""From folded alignments to features."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from ncclust.similarity.features import Features
from ncclust.similarity.nspdk import COUNT, count_features
from ncclust.structures.folding.folded import Folded
from ncclust.structures.published.structure_graph import GRAPH_KERNEL, structure_graphs
from ncclust.structures.sensitive.column_profiles import CHANNELS, column_profile
from ncclust.support.parallel import process_map, spans
from ncclust.support.progress import working_on
from ncclust.support.ragged import Ragged
from ncclust.support.settings import PUBLISHED, STRUCTURES

GRAPH_BATCH = 2048
PROFILE_BATCH = 1024


@working_on("encoding")
def encode_structures(folded: Sequence[Folded], method: str) -> Features:
    alignments = [item.alignment for item in folded]
    ids, intervals, origins = ([getattr(item, name) for item in alignments] for name in ("id", "interval", "locus"))
    features = Features(STRUCTURES, method, ids, intervals, origins=origins)
    if method != PUBLISHED:
        parts = process_map(
            lambda span: _column_profiles(folded[slice(*span)]), spans(len(folded), PROFILE_BATCH), "encoding"
        )
        return replace(features, columns=Ragged.joined([_column_profiles([]), *parts]))
    batches = (structure_graphs(folded[start:stop]) for start, stop in spans(len(folded), GRAPH_BATCH))
    counts = [Ragged.of([], np.empty(0, COUNT)), *(count_features(graphs, GRAPH_KERNEL) for graphs in batches)]
    return replace(features, counts=Ragged.joined(counts), settings=asdict(GRAPH_KERNEL))


def _column_profiles(folded: Sequence[Folded]) -> Ragged:
    return Ragged.of(list(map(column_profile, folded)), np.empty((0, CHANNELS), np.uint8))
