"""From the names that users give `plot` to the figures that the report has for them."""

import re
from collections.abc import Container, Sequence
from difflib import get_close_matches
from urllib.parse import unquote

from ncclust.reads.annotation.gene_overlaps import names_in
from ncclust.report.content import CLUSTER, ITEM, Element, Figure, counted, listed
from ncclust.report.findings import Findings
from ncclust.report.render.figure_file import Plate
from ncclust.report.sections.outline import build_report, evidence_kind
from ncclust.support.errors import UsageError

GENE, FIGURE = "gene", "figure"
# The overview figures, and what a run needs to have each.
FIGURES = {
    "map": "",
    "tree": "clusters",
    "pca": "three or more samples",
    "read-lengths": "read profiles",
    "classes": "read profiles",
    "changes": "a comparison in which loci changed",
}
Meaning = tuple[str, str]  # the kind of thing, and its name


def plates_of(findings: Findings, names: Sequence[str]) -> list[Plate]:
    genes: dict[str, list[int]] = {}
    for item, label in enumerate(findings.locus_column("annotation")):
        for gene in sorted(names_in(label.lower())):
            genes.setdefault(gene, []).append(item)
    genes.pop("", None)
    meanings = [_meaning(findings, genes, name) for name in names]
    kind, plates = evidence_kind(findings), []
    sections = build_report(findings, 0).sections if FIGURE in dict(meanings) else []
    for what, name in meanings:
        if what == FIGURE:
            elements = [one for section in sections for one in section.elements if getattr(one, "name", "") == name]
            if not elements:
                raise UsageError(f"this run has no figure {name}, which needs {FIGURES[name]}")
            plates.append(_plate("", elements))
        elif what == CLUSTER:
            plates.append(_plate(findings.heading(int(name)), kind.cluster_figures(int(name), None)))
        else:
            for item in genes[name] if what == GENE else [findings.item_of[name]]:
                plates += [_plate(view.title, view.elements) for view in kind.item_views([item])]
    return plates


def _plate(heading: str, elements: Sequence[Element]) -> Plate:
    drawings = [element.drawing for element in elements if isinstance(element, Figure)]
    if not drawings:
        raise UsageError(f"{heading} cannot be drawn, as the run holds neither block groups nor folded alignments")
    return Plate(heading, drawings)


def _meaning(findings: Findings, genes: dict[str, list[int]], typed: str) -> Meaning:
    number = re.fullmatch(r"(?:cluster[ _]?)?([0-9]{1,9})", typed, re.IGNORECASE)
    readings = [(ITEM, typed), (GENE, typed.lower()), (FIGURE, typed), (CLUSTER, str(int(number[1])) if number else "")]
    if link := re.fullmatch(rf"(.*#)?({CLUSTER}|{ITEM}|{GENE}|{FIGURE})=(.+)", typed):
        name = unquote(link[3]) if link[1] else link[3]
        readings = [(link[2], name.lower() if link[2] == GENE else name), *readings]
    known: dict[str, Container[str]] = {
        ITEM: findings.item_of,
        GENE: genes,
        FIGURE: FIGURES,
        CLUSTER: set(map(str, findings.motif_members)),
    }
    meanings = [(what, name) for what, name in readings if name in known[what]]
    # Given loci are often named after their gene.
    meanings = [meaning for meaning in meanings if meaning[0] != GENE or ITEM not in dict(meanings)]
    if len(meanings) > 1 and not link:
        raise UsageError(f"{typed!r} has several meanings in this run; write {' or '.join(map('='.join, meanings))}")
    if meanings:
        return meanings[0]
    alike = [name for name in (*genes, *findings.ids) if typed.lower() in name.lower()]
    alike = alike[:5] or get_close_matches(typed, [*FIGURES, *genes, *findings.ids[:20_000]], 3, 0.75)
    advice = (
        f"close to it: {listed(alike)}"
        if alike and not number
        else f"it has {counted(len(findings.motif_members), 'cluster')}, and the figures {listed(list(FIGURES))}"
    )
    raise UsageError(f"the run has no cluster, {findings.nouns[0]}, gene or figure {typed!r}; {advice}")
