"""The words, cells and figures for one structure: a cluster's, or one RNA's."""

from collections.abc import Sequence

import numpy as np

from ncclust.report.content import (
    Code,
    Details,
    Element,
    Figure,
    Paragraph,
    counted,
)
from ncclust.report.figures.alignment_figure import draw_alignment
from ncclust.report.figures.structure_figure import draw_consensus
from ncclust.structures.alignment import Alignment
from ncclust.structures.folding.folded import Folded
from ncclust.structures.msa.aligned_cluster import AlignedCluster, ClusterEvidence

LINE_LETTERS, LONGEST_SPELLED = 120, 2000
LOW_SUPPORT = 0.25
COVARIATION_WORDS = {
    "one pair": "One covarying pair can be chance.",
    "none": "The members differ enough for covariation to show, so its lack speaks against the structure.",
    "no power": "The members are too few or too alike for covariation to show, so its lack says nothing.",
}
SHORT_HAIRPIN_WORDS = (
    "The members share a kind of loop that has a stem more often than chance, and need not be relatives. "
    "They were chosen for that stem, so neither covariation nor the score is further evidence."
)


def cluster_cells(cluster: AlignedCluster) -> dict[str, str]:
    cells = {}
    if evidence := cluster.evidence:
        cells = {
            "Rank": f"{evidence.rank:,}",
            "Score": f"{evidence.score:.1f}",
            "FDR": "" if evidence.fdr is None else f"{evidence.fdr:.2g}",
            "Covariation": evidence.covariation,
            "Repeat": evidence.repeat,
        }
    return cells | {
        "Length": f"{np.median([end - start for start, end in cluster.parts]):,.0f}",
        "Identity": f"{cluster.identity:.0%}",
        "Base pairs": f"{cluster.structure.count('('):,}",
        "Covarying": f"{len(cluster.covarying):,}",
        "Support": f"{cluster.support:.0%}",
    }


def cluster_words(cluster: AlignedCluster) -> str:
    text = f"The members are {cluster.identity:.0%} identical on average."
    if cluster.support < LOW_SUPPORT and not (cluster.evidence and cluster.evidence.is_short_hairpin):
        text += (
            f" Support is low ({cluster.support:.0%}), so they may not belong together, whatever the cluster's rank."
        )
    if "(" not in cluster.structure:
        return f"{text} No structure that they have in common was found."
    covarying = f", {len(cluster.covarying)} of them covarying" * bool(cluster.covarying)
    text += f" The structure has {counted(cluster.structure.count('('), 'base pair')}{covarying}."
    return f"{text} {_evidence_words(cluster.evidence)}" if cluster.evidence else text


def _evidence_words(evidence: ClusterEvidence) -> str:
    if evidence.repeat:
        return f"The members are mostly repeats ({evidence.repeat}), which are alike whatever their structure."
    if evidence.is_short_hairpin:
        return SHORT_HAIRPIN_WORDS
    sentences = [
        "It scores above what chance explains." if evidence.is_structured else "Chance could explain its score.",
        "It has conserved C and D boxes, as C/D snoRNAs do, which score high with few pairs." * evidence.cd_boxes,
        COVARIATION_WORDS.get(evidence.covariation, ""),
    ]
    return " ".join(filter(None, sentences))


def covarying_of(fold: Folded) -> list[tuple[int, int]]:
    return [(left, right) for left, right in fold.covariation.pairs.tolist()] if fold.covariation else []


def structure_figures(
    name: str,
    subject: str,
    alignment: Alignment,
    structure: str,
    covarying: list[tuple[int, int]],
    most_rows: int | None = None,
    links: Sequence[str] = (),
) -> list[Element]:
    figures: list[Element] = [
        Figure(name, f"Structure of {subject}", draw_consensus(alignment.codes, structure, covarying))
    ]
    if len(alignment.names) > 1:
        shown = Alignment(alignment.id, alignment.names[:most_rows], alignment.rows[:most_rows])
        figures.append(
            Figure(f"{name}-alignment", f"Alignment of {subject}", draw_alignment(shown, structure, covarying, links))
        )
    return figures


def alignment_text(alignment: Alignment, structure: str) -> Details:
    rows = [*((name, alignment.text(row)) for row, name in enumerate(alignment.names)), ("structure", structure)]
    width = max(len(name) for name, _ in rows)
    return Details("The alignment as text", [Code("\n".join(f"{name:<{width}}  {row}" for name, row in rows))])


def folded_text(fold: Folded) -> Element:
    if len(fold.structure) > LONGEST_SPELLED:
        return Paragraph("Its sequence and structure are in structures.dbn.")
    sequence, starts = fold.alignment.sequence, range(0, len(fold.structure), LINE_LETTERS)
    lines = (f"{sequence[at : at + LINE_LETTERS]}\n{fold.structure[at : at + LINE_LETTERS]}" for at in starts)
    return Code("\n\n".join(lines))
