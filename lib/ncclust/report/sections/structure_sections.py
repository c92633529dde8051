"""What a report says of structured RNAs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ncclust.report.content import (
    CLUSTER,
    ITEM,
    Element,
    Figure,
    Paragraph,
    Section,
    Table,
    interval_words,
    link_to,
)
from ncclust.report.figures.structure_figure import ARC_SIZE, arcs_of, draw_arcs
from ncclust.report.findings import FAMILY, Findings
from ncclust.report.sections.evidence_kind import MOST_OPENED
from ncclust.report.sections.listings import AMOUNT, RNAS, SMALL, other_columns, styled_columns, text_of
from ncclust.report.sections.structure_elements import (
    alignment_text,
    cluster_cells,
    cluster_words,
    covarying_of,
    folded_text,
    structure_figures,
)
from ncclust.structures.alignment import Alignment

FULL_VIEWS = 50  # of RNAs; the others' structures are drawn as arcs alone, which costs a tenth
LONGEST_IN_FULL = 600  # columns


class StructureSections:
    title = "RNA structure clusters"
    cluster_key = (
        "The best evidence of structure comes first, and repeats last. The score is the log odds, in bits, that a "
        "cluster is a structured RNA; FDR is the share of chance results to expect down to that score. Support is "
        "the mean confidence that the members belong together."
    )
    cluster_guide = (
        "The drawing shows the commonest base of each column, darker where it is conserved. Orange pairs covary: their "
        "two bases change together, more often than ancestry explains, which supports the structure. Aligning by "
        "structure favours such pairs, so do not rest a claim on one or two."
    )
    item_key = "The RNAs with the best evidence of structure come first, whether or not they are in a cluster."

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._aligned = aligned = {cluster.number: cluster for cluster in findings.aligned}
        self._folded = {fold.alignment.id: fold for fold in findings.folded}
        self._lone_matches = {share.item: share for share in findings.families or () if share.item}

        def order(number: int) -> tuple[float, int]:
            """Files of version 1.0 have no ranks."""
            evidence = aligned[number].evidence if number in aligned else None
            return evidence.rank if evidence else np.inf, -len(findings.motif_members[number])

        self.ranked = sorted(findings.motif_members, key=order)

    def facts(self) -> list[tuple[int, str, str]]:
        facts = []
        if evidence := [cluster.evidence for cluster in self._aligned.values() if cluster.evidence]:
            facts.append((sum(one.is_structured for one in evidence), "structured cluster", "structured clusters"))
            covarying = sum(one.covariation == one.SUPPORTED and not one.repeat for one in evidence)
            facts.append((covarying, "cluster with covariation", "clusters with covariation"))
            if hairpins := sum(one.is_short_hairpin for one in evidence):
                facts.append((hairpins, "cluster of short hairpins", "clusters of short hairpins"))
        if counts := self._findings.make_up.get(FAMILY):
            unmatched = sum(not count for count in counts.values())
            facts.append((unmatched, "cluster matches no known family", "clusters match no known family"))
        return facts

    def leading_sections(self) -> list[Section]:
        matches = sorted(self._lone_matches.values(), key=lambda share: -(share.best_score or 0))
        columns = {
            "RNA": [share.item for share in matches],
            FAMILY: [share.family for share in matches],
            "Score": [AMOUNT(text_of(share.best_score)) for share in matches],
            "E-value": [SMALL(text_of(share.best_evalue)) for share in matches],
        }
        elements: list[Element] = [
            Paragraph("These RNAs joined no cluster, but match a known family."),
            Table(columns, {"RNA": ITEM}),
        ]
        return [Section("Families outside clusters", elements)] * bool(matches)

    def cluster_columns(self, numbers: Sequence[int]) -> dict[str, list[str]]:
        findings = self._findings
        rows = [cluster_cells(self._aligned[number]) if number in self._aligned else {} for number in numbers]
        columns = {heading: [row.get(heading, "") for row in rows] for heading in max(rows, key=len, default={})}
        return columns | {"Representative": [findings.ids[findings.motif_members[number][0]] for number in numbers]}

    def cluster_figures(self, number: int, most_rows: int | None) -> list[Element]:
        names = [self._findings.ids[item] for item in self._findings.motif_members[number]]
        if cluster := self._aligned.get(number):
            rank = {name: rank for rank, name in enumerate(names)}
            order = np.argsort([rank.get(name, len(rank)) for name in cluster.members], kind="stable")
            whole = Alignment.of(cluster.name, cluster.row_names, cluster.rows)
            alignment = Alignment(whole.id, tuple(whole.names[row] for row in order), whole.rows[order])
            links = [link_to(ITEM, cluster.members[row]) for row in order[:most_rows]]
            text, structure, covarying = cluster_words(cluster), cluster.structure, cluster.covarying
        elif fold := self._folded.get(names[0]):
            alignment, structure, covarying, links = fold.alignment, fold.consensus, covarying_of(fold), []
            text = f"The members were not aligned to each other, so this shows the most typical one, {names[0]}."
        else:
            return []
        if most_rows is not None and len(alignment.names) > most_rows:
            text += f" The alignment shows {most_rows} of its {len(alignment.names):,} rows."
        figures = structure_figures(
            f"cluster-{number}", f"cluster {number}", alignment, structure, covarying, most_rows, links
        )
        return [Paragraph(text), *figures, *([alignment_text(alignment, structure)] if most_rows is None else [])]

    def listed_items(self) -> list[int]:
        """By the evidence of structure."""
        scores = self._findings.item_table.get("structure_score", np.zeros(len(self._findings.ids)))
        return np.argsort(-np.array(scores, np.float64), kind="stable").tolist()

    def notable_items(self) -> list[int]:
        members = (self._findings.motif_members[number].tolist() for number in self.ranked)
        best = self.listed_items()[: MOST_OPENED // 10] if self._findings.item_table else []
        return [*best, *(item for items in members for item in items[:50])]

    @cached_property
    def _columns(self) -> dict[str, Sequence[object]]:
        findings, clusters = self._findings, self._findings.clusters
        columns: dict[str, Sequence[object]] = {"cluster": [number or "" for number in clusters.labels.tolist()]}
        if clusters.subclusters is not None:
            columns["subcluster"] = [number or "" for number in clusters.subclusters.tolist()]
        if lone := self._lone_matches:
            columns["family"] = [lone[name].family if name in lone else "" for name in findings.ids]
        if clusters.confidence is not None:
            columns["confidence"] = [
                None if value != value else round(value, 4) for value in clusters.confidence.tolist()
            ]
        return {name: values for name, values in findings.item_table.items() if name != "id"} | columns

    def item_table(self, items: Sequence[int]) -> Table:
        findings = self._findings
        columns = {
            "RNA": [findings.ids[item] for item in items],
            **styled_columns(self._columns, items, RNAS),
            "Position": [interval_words(findings.graph.intervals[item]) for item in items],
        }
        return Table(columns, {"RNA": ITEM, "Cluster": CLUSTER})

    def further_columns(self, items: Sequence[int]) -> dict[str, list[str]]:
        return other_columns(self._columns, items, RNAS)

    def item_views(self, items: Sequence[int]) -> Iterator[Section]:
        motifs = defaultdict(list)
        for cluster in self._aligned.values():
            for name, part in zip(cluster.members, cluster.parts, strict=True):
                motifs[name].append((*part, f"cluster {cluster.number}", link_to(CLUSTER, cluster.number)))
        names = [self._findings.ids[item] for item in items]
        structures = [self._folded[name].structure if name in self._folded else "." for name in names]
        for rank, (item, name, (_, arcs)) in enumerate(zip(items, names, arcs_of(structures, *ARC_SIZE), strict=True)):
            elements: list[Element] = []
            if fold := self._folded.get(name):
                drawing = draw_arcs(arcs, len(fold.structure), motifs.get(name, ()))
                elements.append(Figure(f"arcs-{item}", f"Base pairs of {name}", drawing))
                if len(items) == 1 or (rank < FULL_VIEWS and fold.alignment.width <= LONGEST_IN_FULL):
                    elements += structure_figures(
                        f"rna-{item}", name, fold.alignment, fold.consensus, covarying_of(fold)
                    )
                elements.append(folded_text(fold))
            yield Section(name, elements, link_to(ITEM, name))
