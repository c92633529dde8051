"""The sections of a report, in order, and its views."""

from collections.abc import Iterator
from dataclasses import replace

from ncclust.report.content import CLUSTER, Details, Element, Figure, Paragraph, Report, Section, Table, link_to, listed
from ncclust.report.figures.overview_figures import MOST_DOTS, draw_map, draw_tree
from ncclust.report.findings import Findings
from ncclust.report.sections.evidence_kind import MOST_LISTED, MOST_OPENED, EvidenceKind
from ncclust.report.sections.profile_sections import ProfileSections
from ncclust.report.sections.sample_sections import sample_sections
from ncclust.report.sections.structure_sections import StructureSections
from ncclust.report.sections.summary import dropped_section, found_section, make_up_words

TREE_LEAVES = 20
BRIEF_ROWS = 8  # of the alignments among the main clusters
LARGE_RUN_CLUSTERS, LARGE_RUN_ROWS = 500, 300  # what opens of a run that has too many items


def evidence_kind(findings: Findings) -> EvidenceKind:
    return ProfileSections(findings) if findings.has_profiles else StructureSections(findings)


def build_report(findings: Findings, drawn_clusters: int) -> Report:
    kind = evidence_kind(findings)
    items = kind.listed_items()
    opened = list(dict.fromkeys([*kind.notable_items(), *items[:MOST_OPENED]]))[:MOST_OPENED]
    sections = [
        found_section(findings, kind.facts()),
        _map_section(findings, kind, set(opened)),
        *kind.leading_sections(),
        *([_clusters_section(findings, kind)] if kind.ranked else []),
        *([_items_section(findings, kind, items, set(opened))] if items else []),
        *sample_sections(findings),
        dropped_section(findings),
    ]
    drawn = [(number, kind.cluster_figures(number, BRIEF_ROWS)) for number in kind.ranked[:drawn_clusters]]
    if any(figures for _, figures in drawn):
        sections.append(Section("The main clusters", [Paragraph(kind.cluster_guide)]))
        for number, figures in drawn:
            members = Details("Members", [_member_table(findings, kind, number)])
            sections.append(Section(findings.heading(number), [*figures, members], link_to(CLUSTER, number)))
    subject = listed([name for names in findings.record.inputs.values() for name in names], 2)
    return Report(kind.title, subject, sections, _views(findings, kind, opened))


def _views(findings: Findings, kind: EvidenceKind, opened: list[int]) -> Iterator[Section]:
    is_large = len(findings.ids) > MOST_OPENED
    for number in kind.ranked[: LARGE_RUN_CLUSTERS if is_large else None]:
        figures = kind.cluster_figures(number, LARGE_RUN_ROWS if is_large else None)
        guide = [Details("How to read this", [Paragraph(kind.cluster_guide)])] * bool(figures)
        members = _member_table(findings, kind, number)
        yield Section(findings.heading(number), [*figures, *guide, members], link_to(CLUSTER, number))
    yield from kind.item_views(opened)


def _member_table(findings: Findings, kind: EvidenceKind, number: int) -> Table:
    """The most typical first."""
    members = findings.motif_members[number]
    table = kind.item_table(members[:MOST_OPENED].tolist())
    columns = {heading: cells for heading, cells in table.columns.items() if heading != "Cluster"}
    return replace(table, columns=columns, unlisted=len(members) - len(table))


def _map_section(findings: Findings, kind: EvidenceKind, opened: set[int]) -> Section:
    one, many = findings.nouns
    text = (
        f"Each dot is one {one}. Similar {many} lie close, and the members of a cluster are drawn together; "
        "the axes and long distances mean nothing. Numbers name the main and the largest clusters, and colours repeat."
    )
    text += f" A random {MOST_DOTS:,} are drawn." * (len(findings.ids) > MOST_DOTS)
    # Even an empty run has this figure, as the workflows' reports show it.
    figure = Figure("map", f"A map of the {many}", draw_map(findings, kind.ranked, opened))
    return Section("Map", [figure, *[Paragraph(text)] * bool(findings.ids)])


def _clusters_section(findings: Findings, kind: EvidenceKind) -> Section:
    ranked, numbers = kind.ranked, kind.ranked[:MOST_LISTED]
    columns = {
        "Cluster": list(map(str, numbers)),
        "Members": [f"{len(findings.motif_members[number]):,}" for number in numbers],
        **{way: [make_up_words(findings, way, number) for number in numbers] for way in findings.make_up},
        **kind.cluster_columns(numbers),
    }
    # So that a search finds every family of a cluster, and not only the commonest.
    further = {
        f"{way}, in full": [make_up_words(findings, way, n, None) * (len(counts[n]) > 2) for n in numbers]
        for way, counts in findings.make_up.items()
    }
    scope = f"the first {TREE_LEAVES} clusters" if len(ranked) > TREE_LEAVES else "the clusters"
    elements: list[Element] = [
        Paragraph(kind.cluster_key),
        Table(columns, {"Cluster": CLUSTER}, further, len(ranked) - len(numbers)),
        Paragraph(f"The tree of {scope}: the further right two branches join, the more alike they are."),
        Figure("tree", "The tree of clusters", draw_tree(findings, ranked[:TREE_LEAVES])),
    ]
    return Section("All clusters", elements)


def _items_section(findings: Findings, kind: EvidenceKind, items: list[int], opened: set[int]) -> Section:
    rows = [item for rank, item in enumerate(items) if rank < MOST_LISTED - MOST_OPENED or item in opened]
    table = replace(kind.item_table(rows), index_columns=kind.further_columns(rows), unlisted=len(items) - len(rows))
    text = kind.item_key
    if len(opened) < len(items):
        text += (
            f" Of {findings.items(len(items))}, the best {len(opened):,} can be opened in the full report. To draw any "
            "other, run ncclust plot RUN ID --out figure.svg, or the Galaxy tool ncclust plot."
        )
    return Section(f"All {findings.nouns[1]}", [Paragraph(text), table])
