"""The members' parts in their clusters' motifs, on the genome."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ncclust.clustering.assignment import Clusters
from ncclust.clustering.io.cluster_table import write_member_bed
from ncclust.structures.msa.aligned_cluster import AlignedCluster
from ncclust.support.intervals import Interval, within


def write_part_bed(
    path: Path, aligned: Iterable[AlignedCluster], clusters: Clusters, intervals: Sequence[Interval | None]
) -> None:
    """A line for each row of the alignments. A long item's further motifs are scored by their cluster's support."""
    number, members = {name: item for item, name in enumerate(clusters.ids)}, []
    for cluster in aligned:
        for name, part, length in zip(cluster.members, cluster.parts, cluster.lengths, strict=True):
            item = number[name]
            interval, sureness = intervals[item], cluster.support
            # In a spliced item, the part cannot be placed.
            if interval and interval.end - interval.start == length:
                interval = within(interval, Interval(name, *part, "+"))
            if clusters.confidence is not None and clusters.labels[item] == cluster.number:
                sureness = np.nan_to_num(clusters.confidence[item])
            members.append((interval, name, cluster.number, sureness))
    write_member_bed(path, members)
