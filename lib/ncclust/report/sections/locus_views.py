"""The view of each locus."""

from collections.abc import Iterator, Sequence

from ncclust.report.content import ITEM, Code, Element, Figure, Paragraph, Section, link_to
from ncclust.report.figures.locus_figure import locus_drawers, span_in
from ncclust.report.figures.read_stack import LocusContext, Span
from ncclust.report.figures.structure_figure import draw_hairpin
from ncclust.report.findings import Findings
from ncclust.report.sample_groups import group_rpm, pooled_rpm
from ncclust.report.sections.listings import AMOUNT, SMALL, WHOLE, cells_by_id, extent_of
from ncclust.structures.folding.folded import pairs_of
from ncclust.support.intervals import Interval

Row = dict[str, str]


def locus_views(findings: Findings, items: Sequence[int]) -> Iterator[Section]:
    names, genes = [findings.ids[item] for item in items], findings.locus_column("annotation")
    titles = [f"{genes[item]} ({name})" if genes[item] else name for item, name in zip(items, names, strict=True)]
    if findings.groups is None or not items:
        yield from (Section(title, [], link_to(ITEM, name)) for title, name in zip(titles, names, strict=True))
        return
    loci = findings.group_rows[list(items)]
    rpm = group_rpm(findings) or {"all samples" * (len(findings.samples) > 1): pooled_rpm(findings, findings.groups)}
    drawers = locus_drawers(findings.groups, loci, rpm)
    hairpins, changes = cells_by_id(findings.mirnas), cells_by_id(findings.comparison)
    for item, name, title, locus, draw in zip(items, names, titles, loci, drawers, strict=True):
        interval = findings.groups.intervals[locus]
        hairpin, change, gene = hairpins.get(name, {}), changes.get(name, {}), findings.gene_extents[item]
        precursor = _span(interval, hairpin) if _is_drawable(hairpin) else None
        has_changed = change.get("changed") == "yes"
        sequence, first = (hairpin["precursor"], precursor[0]) if precursor else _genome_at(findings, name, interval)
        context = LocusContext(
            genes[item],
            gene and span_in(interval, *gene),
            sequence.upper().replace("T", "U"),
            first,
            hairpin["structure"] if precursor else "",
            _span(interval, change, "feature_") if has_changed else None,
            _change_words(change) if has_changed and "change" in change else "",
        )
        elements: list[Element] = [Figure(f"locus-{item}", f"Reads of {name}", draw(context))]
        if precursor:
            elements += _hairpin_elements(item, name, interval, hairpin, context)
        yield Section(title, elements, link_to(ITEM, name))


def _genome_at(findings: Findings, name: str, interval: Interval) -> tuple[str, int]:
    """The locus's sequence and where it starts. It is short where reads reach beyond their contig's end."""
    sequence = (findings.sequences or {}).get(name, "")
    lacking = interval.end - interval.start - len(sequence)
    # With flanks of an unknown size it cannot be placed under the reads.
    return (sequence, lacking * (interval.strand == "-")) if lacking >= 0 else ("", 0)


def _change_words(change: Row) -> str:
    return f"From {change['control']} to {change['case']}: {change['change']} (adjusted p = {SMALL(change['padj'])})"


def _span(interval: Interval, row: Row, prefix: str = "") -> Span | None:
    extent = extent_of(row.get(f"{prefix}start", ""), row.get(f"{prefix}end", ""))
    return extent and span_in(interval, *extent)


def _is_drawable(hairpin: Row) -> bool:
    structure = hairpin.get("structure", "")
    try:
        return bool(structure) and len(structure) == len(hairpin["precursor"]) and len(pairs_of(structure)) > 0
    except ValueError:
        return False


def _hairpin_elements(item: int, name: str, interval: Interval, hairpin: Row, context: LocusContext) -> list[Element]:
    first = context.sequence_start
    spans = (_span(interval, hairpin, f"{arm}_") for arm in ("mature", "star"))
    mature, star = (span and (span[0] - first, span[1] - first) for span in spans)
    text = (
        f"The precursor folds at {AMOUNT(hairpin['energy'])} kcal/mol. The mature miRNA is on the {hairpin['arm']} arm"
    )
    text += f", with {WHOLE(hairpin['mature_reads'])} reads; the star has {WHOLE(hairpin['star_reads'] or '0')}."
    if hairpin["meets_criteria"] == "yes":
        text += " It meets the criteria for annotating a miRNA."
    else:
        text += f" It falls short of the criteria for annotating a miRNA: {hairpin['failed_criteria']}."
    drawing = draw_hairpin(context.sequence, context.structure, mature, star)
    figure = Figure(f"hairpin-{item}", f"Hairpin of {name}", drawing)
    return [Paragraph(text), figure, Code(f"{context.sequence}\n{context.structure}")]
