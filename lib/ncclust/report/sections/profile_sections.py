"""What a report says of read profiles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import cast

import numpy as np

from ncclust.reads.io.locus_table import Loci
from ncclust.report.content import Element, Figure, Paragraph, Section, Table, counted
from ncclust.report.figures.profile_figure import DrawnGene, draw_profiles, length_shares
from ncclust.report.findings import Findings
from ncclust.report.sections.change_sections import change_sections, changed_rows
from ncclust.report.sections.evidence_kind import MOST_LISTED, MOST_OPENED
from ncclust.report.sections.listings import CANDIDATES, LOCI, locus_table, other_columns
from ncclust.report.sections.locus_views import locus_views
from ncclust.report.sections.summary_statistics import SummaryStatistics
from ncclust.support.intervals import Interval

DRAWN_MEMBERS = 6
STATUS_WORDS = {
    "unlikely": ("unlikely to be a gene", "unlikely to be genes"),
    "background": ("piRNA, siRNA or decay",) * 2,
    "copy": ("copy of another", "copies of another"),
    "known": ("explained by a known gene",) * 2,
}


class ProfileSections:
    title = "Read profile clusters"
    cluster_key = (
        "The largest clusters of each class come first. The representative is a cluster's most typical member. "
        "Copies are loci that share their reads."
    )
    cluster_guide = (
        "Each row of a figure is one locus, the most typical first. Its height shows how many reads cover each base, "
        "on a square-root scale; a block is a stack of reads that lie on each other. Numbers in brackets are medians."
    )
    item_key = "The loci with the most reads come first. The class is the annotation's; the prediction never sees it."

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._genes = findings.locus_column("annotation")
        # Of gene copies that share their reads, only the most typical.
        self._distinct = {
            number: items[np.sort(np.unique(findings.copy_groups[items], return_index=True)[1])]
            for number, items in findings.members.items()
        }
        self.ranked = self._ranked()

    def _ranked(self) -> list[int]:
        """Gene copies count once, and the classes take turns, so that the first clusters show the library's range."""
        turns: Counter[str] = Counter()
        merit = {}
        for number in sorted(self._distinct, key=lambda number: -len(self._distinct[number])):
            turns[kind := self._findings.kind(number)[0]] += 1
            merit[number] = len(self._distinct[number]) ** 0.5 / turns[kind]
        return sorted(merit, key=merit.__getitem__, reverse=True)

    @cached_property
    def _loci(self) -> Loci:
        """A row an item, with its cluster."""
        findings = self._findings
        intervals = cast(list[Interval], findings.graph.intervals)
        loci = findings.loci.take(findings.locus_rows) if findings.loci else Loci(findings.ids, intervals, {})
        return loci.with_columns({"cluster": (number or "" for number in findings.clusters.labels.tolist())})

    @cached_property
    def _new_genes(self) -> list[int]:
        """Rows of the candidate genes. A table without statuses lists nothing else."""
        table = self._findings.candidates or Loci([], [], {})
        return [row for row, status in enumerate(table.columns.get("status", ["new"] * len(table))) if status == "new"]

    def facts(self) -> list[tuple[int, str, str]]:
        findings, facts = self._findings, []
        if any(self._genes):
            facts.append((sum(map(bool, self._genes)), "on a known gene", "on a known gene"))
        if findings.candidates is not None:
            facts.append((len(self._new_genes), "candidate gene", "candidate genes"))
        if findings.comparison is not None:
            facts.append((len(changed_rows(findings.comparison)), "change in processing", "changes in processing"))
        return facts

    def _class_sections(self) -> list[Section]:
        """How many loci each class has, and how often the prediction agrees with the annotation."""
        classes = self._findings.classes
        counts = {way: Counter(sorted(names)) for way, names in classes.items()}
        names = sorted((name for name, _ in sum(counts.values(), Counter()).most_common()), key=bool, reverse=True)
        # A user's own model may have been fitted to these very genes.
        if len(classes) == 2 and "model" not in self._findings.record.inputs:
            counts["Both agree"] = Counter(one for one, other in zip(*classes.values(), strict=True) if one == other)
        columns = {way: [f"{count[name]:,}" for name in names] for way, count in counts.items()}
        elements: list[Element] = [Table({"Loci of the class": [name or "none" for name in names], **columns})]
        if len(classes) == 2 and "Both agree" not in counts:
            text = "Your own model may have been fitted to these genes, so judge it by its cross-validated scores."
            elements.append(Paragraph(text))
        return [Section("Classes", elements)] * bool(names)

    def leading_sections(self) -> list[Section]:
        return change_sections(self._findings) + self._candidate_sections() + self._class_sections()

    def _candidate_sections(self) -> list[Section]:
        candidates, new = self._findings.candidates, self._new_genes
        if not candidates:
            return []
        text = "Loci that look like genes but lie on no known one, the most promising first."
        text = text if new else "No locus outside the known genes looks like a new one."
        text += " No gene was annotated, so known genes are among them." * bool(new and not any(self._genes))
        if new and "chance" in candidates.columns:
            text += " Chance is that of a true new gene; expected precision is the share of true ones down to that row."
        statuses = Counter(candidates.columns.get("status", ()))
        if others := [counted(statuses[status], *words) for status, words in STATUS_WORDS.items() if statuses[status]]:
            text += f" The other unannotated loci are in the table of all loci ({'; '.join(others)})."
        if mirnas := self._findings.mirnas:
            meets = dict(zip(mirnas.ids, mirnas.columns["meets_criteria"], strict=True))
            candidates = candidates.with_columns({"meets_criteria": (meets.get(name, "") for name in candidates.ids)})
        table = locus_table(candidates, new[:MOST_LISTED], CANDIDATES, len(new))
        return [Section("Candidate genes", [Paragraph(text), *[table] * bool(new)])]

    def cluster_columns(self, numbers: Sequence[int]) -> dict[str, list[str]]:
        findings = self._findings
        firsts = [findings.members[number][0] for number in numbers]
        return {
            "Representative": [self._genes[item] or findings.ids[item] for item in firsts],
            "Without copies": [f"{len(self._distinct[number]):,}" * bool(findings.loci) for number in numbers],
        }

    @cached_property
    def _descriptions(self) -> tuple[SummaryStatistics, np.ndarray, np.ndarray]:
        assert self._findings.groups
        lengths = np.concatenate(self._findings.groups.in_parts(length_shares))
        return SummaryStatistics(self._findings.groups), lengths, lengths.mean(axis=0)

    def cluster_figures(self, number: int, most_rows: int | None) -> list[Element]:
        findings = self._findings
        if findings.groups is None:
            return []
        (statistics, lengths, usual), distinct = self._descriptions, self._distinct[number]
        members, drawn = findings.group_rows[findings.members[number]], _spread(distinct)
        genes = [DrawnGene(self._genes[item], findings.gene_extents[item]) for item in drawn]
        drawing = draw_profiles(
            findings.groups.take(findings.group_rows[drawn]), genes, lengths[members].mean(0), usual
        )
        text = statistics.sentence(members)
        if 2 * len(distinct) <= len(members):
            text += f" Many are copies that share their reads, which leaves {findings.items(len(distinct))}."
        return [Paragraph(text.strip()), Figure(f"cluster-{number}", f"Read profiles of cluster {number}", drawing)]

    def listed_items(self) -> list[int]:
        findings = self._findings
        reads = findings.groups.heights()[findings.group_rows] if findings.groups else np.zeros(len(findings.ids))
        return np.argsort(-reads.round(2), kind="stable").tolist()

    def notable_items(self) -> list[int]:
        findings, names = self._findings, []
        changed = changed_rows(findings.comparison) if findings.comparison else []
        for table, rows in ((findings.candidates, self._new_genes), (findings.comparison, changed)):
            names += [table.ids[row] for row in rows[: MOST_OPENED // 4]] if table else []
        notable = [findings.item_of[name] for name in names if name in findings.item_of]
        return notable + [item for number in self.ranked for item in _spread(self._distinct[number]).tolist()]

    def item_table(self, items: Sequence[int]) -> Table:
        return locus_table(self._loci, items, LOCI)

    def further_columns(self, items: Sequence[int]) -> dict[str, list[str]]:
        findings, columns = self._findings, dict(self._loci.columns)
        if candidates := findings.candidates:
            row_of = {name: row for row, name in enumerate(candidates.ids)}
            rows = [row_of.get(name, -1) for name in findings.ids]
            for name in candidates.columns.keys() - columns.keys():
                values = [*candidates.columns[name], ""]
                columns[name] = [values[row] for row in rows]
        return other_columns(dict(sorted(columns.items())), items, LOCI)

    def item_views(self, items: Sequence[int]) -> Iterator[Section]:
        return locus_views(self._findings, items)


def _spread(items: np.ndarray) -> np.ndarray:
    """The most typical, and others from evenly down the ranks, short of the outliers."""
    last = max(min(len(items), DRAWN_MEMBERS) - 1, 0.8 * len(items))
    return items[sorted({int(last * step / (DRAWN_MEMBERS - 1)) for step in range(DRAWN_MEMBERS)})]
