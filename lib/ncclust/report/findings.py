"""All that a run found, gathered for its report."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ncclust.clustering.assignment import Clusters
from ncclust.clustering.cluster_tree import Branch, cluster_tree
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.clustering.representatives import by_typicality
from ncclust.reads.annotation.gene_classes import UNKNOWN
from ncclust.reads.annotation.products import Products
from ncclust.reads.io.locus_table import Loci
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.report.content import counted
from ncclust.report.figures.colours import palette
from ncclust.report.sections.listings import extent_of, text_of
from ncclust.structures.folding.folded import Folded
from ncclust.structures.msa.aligned_cluster import AlignedCluster
from ncclust.structures.rfam.family_shares import NO_MATCH, FamilyShare
from ncclust.support.io.run_record import RunRecord
from ncclust.support.ledger import Ledger
from ncclust.support.settings import PROFILES

ANNOTATED, PREDICTED, FAMILY = "Annotated", "Predicted", "Known family"


@dataclass(frozen=True)
class Findings:
    """The clusters and the graph list the same items in one order. The rest is optional, and matched by id.

    `groups` and `loci` hold every item, and may hold more.
    """

    clusters: Clusters
    graph: NeighbourGraph
    record: RunRecord  # the inputs, the settings, what was dropped, and the warnings
    groups: BlockGroups | None = None
    loci: Loci | None = None
    candidates: Loci | None = None  # best first
    comparison: Loci | None = None
    samples: Sequence[str] = ()
    counts: np.ndarray | None = None  # reads: a row an item, a column a sample
    folded: Sequence[Folded] = ()
    aligned: Sequence[AlignedCluster] = ()
    families: Sequence[FamilyShare] | None = None  # None where none were sought
    heights: csr_array | None = None  # reads: a row a tag of `groups`, a column a sample
    sequences: Mapping[str, str] | None = None  # of the loci in the genome, 5' to 3', by id
    mirnas: Loci | None = None  # the precursors of the loci that were called miRNAs
    products: Products | None = None
    item_table: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # the columns of items.tsv
    has_models: bool = False  # covariance models were built for the aligned clusters
    worded: Callable[[str], str] = str  # our own text, with any option named as the reader knows it

    @property
    def ledger(self) -> Ledger:
        return self.record.ledger

    @property
    def ids(self) -> list[str]:
        return self.clusters.ids

    @property
    def has_profiles(self) -> bool:
        return self.graph.evidence == PROFILES

    @property
    def nouns(self) -> tuple[str, str]:
        """What one item is called, and several."""
        return ("locus", "loci") if self.has_profiles else ("RNA", "RNAs")

    def items(self, count: int) -> str:
        return counted(count, *self.nouns)

    def kind(self, number: int) -> tuple[str, str]:
        """The class or family that most of a cluster's members have, and the way of classing that gave it."""
        for way, counts in self.make_up.items():
            for name, count in counts[number].most_common(1):
                if 2 * count > len(self.motif_members[number]):
                    return name, way
        return "", ""

    def heading(self, number: int) -> str:
        size, (name, way) = len(self.motif_members[number]), self.kind(number)
        title = f"Cluster {number}: {self.items(size)}"
        if not name:
            return title
        share = "all" if self.make_up[way][number][name] == size else "mostly"
        return f"{title}, {share} {'predicted ' * (way == PREDICTED)}{name}"

    @cached_property
    def members(self) -> dict[int, np.ndarray]:
        """Each cluster's items, its representative first."""
        return by_typicality(self.graph, self.clusters)

    @cached_property
    def motif_members(self) -> dict[int, np.ndarray]:
        """The same, and then the long items that hold the cluster's motif but are listed under another."""
        members = dict(self.members)
        for cluster in self.aligned:
            holders = [self.item_of[name] for name in cluster.members if name in self.item_of]
            if items := list(dict.fromkeys([*members.get(cluster.number, ()), *holders])):
                members[cluster.number] = np.array(items)
        return members

    @cached_property
    def tree(self) -> Branch:
        return cluster_tree(self.graph, self.clusters)

    @cached_property
    def locus_rows(self) -> np.ndarray:
        """Each item's row in the loci's table."""
        return self._rows_in(self.loci.ids if self.loci else self.ids)

    @cached_property
    def group_rows(self) -> np.ndarray:
        """Each item's block group."""
        return self._rows_in(self.groups.ids if self.groups else self.ids)

    def _rows_in(self, ids: list[str]) -> np.ndarray:
        row = {name: index for index, name in enumerate(ids)}
        return np.array([row[name] for name in self.ids], np.int64)

    @cached_property
    def item_of(self) -> dict[str, int]:
        return {name: item for item, name in enumerate(self.ids)}

    @cached_property
    def gene_extents(self) -> list[tuple[int, int] | None]:
        return list(map(extent_of, self.locus_column("gene_start"), self.locus_column("gene_end")))

    @cached_property
    def copy_groups(self) -> np.ndarray:
        """A name for each item, which gene copies that share their reads have in common."""
        return np.array([group or name for group, name in zip(self.locus_column("copy_group"), self.ids, strict=True)])

    def locus_column(self, name: str) -> list[str]:
        """A column of the loci's table, an entry an item; empty where it is not known."""
        if not self.loci or name not in self.loci.columns:
            return [""] * len(self.ids)
        return [text_of(self.loci.columns[name][row]) for row in self.locus_rows.tolist()]

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        """The ways in which the items have been classed, by their titles; the most trusted first."""
        columns = {ANNOTATED: self.locus_column("class"), PREDICTED: self.locus_column("prediction")}
        named = {title: ["" if name == UNKNOWN else name for name in names] for title, names in columns.items()}
        return {title: names for title, names in named.items() if any(names)}

    @cached_property
    def colours(self) -> dict[str, str]:
        """Of the commonest classes."""
        return palette(name for names in self.classes.values() for name in names)

    @cached_property
    def make_up(self) -> dict[str, dict[int, Counter[str]]]:
        """For each way of classing, how many members of each cluster have each class or family."""
        counts = {
            title: {
                number: Counter(sorted(filter(None, (names[i] for i in items))))
                for number, items in self.motif_members.items()
            }
            for title, names in self.classes.items()
        }
        if self.families is not None:
            counts[FAMILY] = {number: Counter() for number in self.motif_members}
            for share in self.families:
                if share.family != NO_MATCH and share.cluster in self.motif_members:
                    counts[FAMILY][share.cluster][share.family] = share.members
        return counts
