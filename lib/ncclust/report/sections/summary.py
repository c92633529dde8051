"""The opening of every report: what was found, why if nothing was, and what was dropped."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED
from ncclust.clustering.representatives import relative_links
from ncclust.report.content import (
    ITEM,
    Details,
    Element,
    Highlights,
    Paragraph,
    Section,
    Table,
    amount,
    counted,
    listed,
)
from ncclust.report.findings import FAMILY, Findings
from ncclust.structures.io.item_maker import WINDOWS
from ncclust.structures.rfam.family_shares import NO_MATCH

EXAMPLES, NAMED_INPUTS, OPEN_WARNINGS = 3, 8, 8
GLOSSED = {
    "records": "records in the read files",
    "tags": "tags (distinct reads)",
    "block groups": "block groups (loci)",
}
ROLE_WORDS = {"alignments": "input"}  # which may be single sequences
CLOSEST_PAIRS = 10


def found_section(findings: Findings, facts: list[tuple[int, str, str]]) -> Section:
    """`facts` are what the kind of evidence adds."""
    sizes, (one, many) = [len(items) for items in findings.motif_members.values()], _nouns(findings)
    counts = [(len(findings.ids), f"{one} analysed", f"{many} analysed"), (len(sizes), "cluster", "clusters")]
    if sizes:
        counts.append((int(np.count_nonzero(findings.clusters.labels)), f"{one} in a cluster", f"{many} in a cluster"))
    if findings.ids:
        counts += facts
    elements: list[Element] = [Highlights([(f"{count:,}", words[count != 1]) for count, *words in counts])]
    elements += _warnings(list(map(findings.worded, findings.record.warnings)))
    if not findings.ids:
        elements.append(Paragraph(findings.worded(_why_no_items(findings))))
    else:
        elements += [Paragraph(_cluster_words(findings, sizes))] if sizes else _why_no_clusters(findings)
        if windows := findings.ledger.used[WINDOWS]:
            text = (
                "Windows may overlap or lie on opposite strands, so one RNA can be in several, and many may hold none."
            )
            elements.append(Paragraph(f"The input was cut into {counted(windows, 'window')}. {text}"))
    return Section("What was found", [*elements, Paragraph(_provenance(findings))])


def _nouns(findings: Findings) -> tuple[str, str]:
    return ("window", "windows") if findings.ledger.used[WINDOWS] >= len(findings.ids) > 0 else findings.nouns


def _warnings(warnings: Sequence[str]) -> list[Element]:
    """Galaxy's short page must hold this section, so many warnings are folded away."""
    paragraphs = [Paragraph(f"{warning[:1].upper()}{warning[1:]}", is_warning=True) for warning in warnings]
    if len(paragraphs) <= OPEN_WARNINGS:
        return [*paragraphs]
    note = Paragraph(f"The full report has {counted(len(paragraphs) - OPEN_WARNINGS, 'more warning')}.")
    return [*paragraphs[:OPEN_WARNINGS], note, Details("Further warnings", paragraphs[OPEN_WARNINGS:])]


def _cluster_words(findings: Findings, sizes: list[int]) -> str:
    text = (
        "A locus is a stretch covered by reads. Loci whose reads pile up in the same pattern were probably processed "
        "in the same way, and form a cluster."
        if findings.has_profiles
        else "RNAs that resemble each other in sequence and folded structure form a cluster: a likely family."
    )
    spread = f"from {min(sizes):,} to {max(sizes):,}" if min(sizes) < max(sizes) else f"{sizes[0]:,}"
    alone = int((findings.clusters.labels == UNCLUSTERED).sum())
    others = f", and {counted(alone, *_nouns(findings))} joined none" if alone else ""
    return f"{text} Here a cluster has {spread} members{others}."


def _provenance(findings: Findings) -> str:
    names = {**findings.record.inputs, "method": [findings.graph.method]}
    if findings.has_profiles and findings.record.inputs:
        names.setdefault("model", ["the one shipped with ncclust"])
    return " ".join(
        f"{ROLE_WORDS.get(role, role).capitalize()}: {listed(given, NAMED_INPUTS)}."
        for role, given in names.items()
        if given
    )


def _why_no_items(findings: Findings) -> str:
    ledger = findings.ledger
    text = f"No {findings.nouns[1]} were left to analyse, so there are no clusters."
    for unit, read in ledger.read.items():
        if not read:
            text += f" There were no {GLOSSED.get(unit, unit)} to begin with."
            break
        if not ledger.used[unit] and ledger.reasons[unit]:
            reason, count = ledger.reasons[unit].most_common(1)[0]
            text += f" All {GLOSSED.get(unit, unit)} were dropped, {count:,} of {read:,} for this reason: {reason}."
            break
    if findings.has_profiles:
        return (
            f"{text} A locus needs enough mapped reads in one interval. Check that the reads are mapped, pool more "
            "samples, or lower the least number of reads in a locus (--min-cluster-height)."
        )
    return f"{text} Check that the input holds alignments, and the shortest length that is kept (--min-length)."


def _why_no_clusters(findings: Findings) -> list[Element]:
    if len(findings.ids) == 1:
        return [Paragraph(f"There are no clusters, because one {findings.nouns[0]} has nothing to be compared with.")]
    text = (
        f"There are no clusters, because among these {findings.items(len(findings.ids))} no group is both similar "
        "enough and as large as the smallest cluster allowed (--min-size). That is a valid result where few of them "
        "have a relative in the input; adding more data may reveal some."
    )
    items, others, _ = relative_links(findings.graph, 1)
    similarities = findings.graph.similarities[items, :1].ravel()
    closest = np.argsort(-similarities, kind="stable")[: 2 * CLOSEST_PAIRS]
    pairs = {tuple(sorted((findings.ids[items[i]], findings.ids[others[i]]))): similarities[i] for i in closest}
    rows = [(*pair, amount(similarity)) for pair, similarity in pairs.items()][:CLOSEST_PAIRS]
    table = _table(("Closest pairs", "with", "Similarity"), rows)
    return [
        Paragraph(findings.worded(text)),
        *[replace(table, opens={"Closest pairs": ITEM, "with": ITEM})] * bool(rows),
    ]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    return Table(dict(zip(header, zip(*rows, strict=True), strict=False)))


def dropped_section(findings: Findings) -> Section:
    ledger, examples = findings.ledger, defaultdict(list)
    for item in ledger.dropped:
        examples[item.reason].append(item.id)
    rows = [
        (unit, f"{count:,}", findings.worded(reason), ", ".join(examples[reason][:EXAMPLES]))
        for unit in ledger.read
        for reason, count in ledger.reasons[unit].most_common()
    ]
    balance = [
        f"{'all' if ledger.used[unit] == read > 1 else f'{ledger.used[unit]:,} of'} {read:,} {GLOSSED.get(unit, unit)}"
        for unit, read in ledger.read.items()
        if read
    ]
    text = f"The analysis used {listed(balance)}." if balance else "No input was counted."
    if not ledger.read:
        text = findings.worded("This report was not given the lists of what earlier steps left out (--records).")
    shares = [Paragraph(f"{share}.")] if (share := ledger.share_in_loci()) else []
    elements: list[Element] = [*shares, Paragraph(text + " The rest were left out:" * bool(rows))]
    if rows:
        elements.append(_table(("What", "Dropped", "Why", "For example"), rows))
    if notes := [f"{count:,} {findings.worded(note)}" for note, count in sorted(ledger.notes.items()) if count]:
        elements.append(Paragraph(f"Also counted: {'; '.join(notes)}."))
    if ledger.reasons.get("tags"):
        elements.append(Paragraph("The height of a group or block is its number of reads."))
    return Section("What was dropped", elements)


def make_up_words(findings: Findings, way: str, number: int, most: int | None = 2) -> str:
    """Such as "12 tRNA, 3 rRNA and 2 more"."""
    counts = findings.make_up[way][number]
    top = counts.most_common(most)
    rest = counts.total() - sum(count for _, count in top)
    words = listed([f"{count:,} {name}" for name, count in top] + [f"{rest:,} more"] * bool(rest))
    return words or NO_MATCH * (way == FAMILY)
