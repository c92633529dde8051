"""Known genes from BED, GFF3 or GTF, as Ensembl, RefSeq, FlyBase, miRBase, Infernal or ShortStack write them."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from ncclust.reads.annotation.gene_classes import (
    OTHER,
    UNTYPED_SNORNA,
    biotype_class,
    fits,
    gene_class,
    own_class,
    term_of,
)
from ncclust.reads.annotation.gene_overlaps import LONGEST_SMALL_GENE, Gene
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval
from ncclust.support.io.interval_table import NUMBER, REMEDY, bed_blocks, read_interval_table

NOT_GENES = re.compile(
    r".*utr|selenocysteine|intron|.*region|.*match(_part)?|enhancer|silencer|promoter|insulator|terminator|.*satellite"
    r"|.*_(codon|site|element|repeat|motif|signal)|sequence_.*|cage_cluster|tata_box|origin_of_replication|similarity"
    r"|protein|polypeptide",
    re.IGNORECASE,
)
WHOLE_CONTIGS = re.compile(r"chromosome(_arm)?|(super)?contig|scaffold", re.IGNORECASE)
BIOTYPE_KEYS = (
    *("ncrna_class", "gene_biotype", "gene_type", "biotype", "transcript_biotype", "transcript_type"),
    *("locus_type", "type", "note"),  # TAIR's Note is the biotype
)
NAME_KEYS = ("gene_name", "gene_symbol", "gene", "locus", "symbol", "name2", "name", "repname")
ID_KEYS = ("gene_id", "geneid", "id", "transcript_id", "locus_tag")
GFF3_ATTRIBUTE = re.compile(r"([^=;\s]+)=([^;]*)")
GTF_ATTRIBUTE = re.compile(r'([^;\s]+) +"?((?<=")[^"]*|[^;"]*)')
OWNER = re.compile(r'Parent=([^;,]+)|transcript_id +"?([^";]+)')
MISSING = ("", ".", "NA", "nan")
DEEPEST_NESTING = 4  # gene, primary transcript, precursor, mature RNA
EXON, CDS, CONTIG, NO_GENE, GENE = range(5)


@dataclass(slots=True)
class _Feature:
    """A gene or a transcript."""

    interval: Interval
    names: list[str]  # the first is shown; the others may tell the class
    stated: list[str]  # the classes that its type and attributes state, the most trusted first
    parent: str = ""
    is_implied: bool = False  # by its exons, as it has no line of its own
    is_coding: bool = False
    exons: list[Interval] = field(default_factory=list)


def read_genes(path: Path) -> list[Gene]:
    """Long genes are replaced by their exons, if given, so that an intronic RNA is not labelled as its host gene."""
    features: list[_Feature] = []
    by_id: dict[tuple[str, str], _Feature] = {}
    distinct: dict[Interval, Interval] = {}  # transcripts share most of their exons
    for number, interval, row in read_interval_table(path):
        try:
            _add(distinct.setdefault(interval, interval), row, features, by_id)
        except ValueError as error:
            raise InputError(path, f"{error}; {REMEDY}", number) from error
    if not features:
        raise InputError(path, f"it has no genes; {REMEDY}")
    return list(dict.fromkeys(_genes(features, by_id)))


def read_reject_list(path: Path) -> list[Gene]:
    """The interval of every feature, except lines that declare a whole contig."""
    rows = read_interval_table(path)
    # RefSeq declares each contig as a `region` that starts at 1.
    kept = (
        interval
        for _, interval, row in rows
        if _role(row.get("feature", "")) != CONTIG and (row.get("feature"), interval.start) != ("region", 0)
    )
    return [Gene(*interval, "", OTHER) for interval in dict.fromkeys(kept)]


@functools.cache
def _role(feature: str) -> int:
    term = term_of(feature).lower()
    if term.endswith("exon") or term == "cds":
        return CDS if term == "cds" else EXON
    return CONTIG if WHOLE_CONTIGS.fullmatch(term) else NO_GENE if NOT_GENES.fullmatch(term) else GENE


def _add(
    interval: Interval, row: dict[str, str], features: list[_Feature], by_id: dict[tuple[str, str], _Feature]
) -> None:
    role = _role(row.get("feature", ""))
    if role in (CONTIG, NO_GENE):
        return
    if role == GENE:
        attributes = _attributes(row)
        features.append(feature := _feature(interval, attributes))
        is_gtf_gene = row.get("feature") == "gene" or "transcript_id" not in attributes
        key = attributes.get("id") or (_gene_key(attributes) if is_gtf_gene else attributes["transcript_id"])
        # In a sorted file, exons may come before their transcript.
        if (early := by_id.get((interval.chrom, key))) and early.is_implied:
            feature.exons, feature.is_coding, early.names = early.exons, early.is_coding, []
        if key:
            by_id[interval.chrom, key] = feature
        return
    # Most lines are exons of a transcript that was already read, and need no more parsing than this.
    found = OWNER.search(row.get("attributes", ""))
    key = unquote(found[1] or found[2]).strip() if found else ""
    if not (owner := by_id.get((interval.chrom, key))):
        attributes = _attributes(row) | {"feature": ""}
        key = key or attributes.get("parent") or attributes.get("transcript_id") or _gene_key(attributes)
        owner = by_id.get((interval.chrom, key))
    if not owner:
        attributes.pop("parent", "")
        features.append(owner := _feature(interval, attributes))
        owner.is_implied = True
        if key:
            by_id[interval.chrom, key] = owner
    elif owner.is_implied:
        start, end = min(owner.interval.start, interval.start), max(owner.interval.end, interval.end)
        owner.interval = interval._replace(start=start, end=end)
    if role == EXON:
        owner.exons.append(interval)
    owner.is_coding |= role == CDS


def _gene_key(attributes: dict[str, str]) -> str:
    """A GTF file may give a gene and its transcript the same id."""
    return f"gene {attributes['gene_id']}" if "gene_id" in attributes else ""


def _attributes(row: dict[str, str]) -> dict[str, str]:
    """The row's cells and its GFF attributes, by lower-case name."""
    text = row.get("attributes", "")
    if GFF3_ATTRIBUTE.match(text):
        row = row | {key.lower(): unquote(value.strip()) for key, value in GFF3_ATTRIBUTE.findall(text)}
    elif text:
        row = row | {key.lower(): value for key, value in GTF_ATTRIBUTE.findall(text)}
    return {key: value for key, value in row.items() if value not in MISSING}


def _feature(interval: Interval, attributes: dict[str, str]) -> _Feature:
    def values(*keys: str) -> list[str]:
        return list(filter(None, map(attributes.get, keys)))

    names, own = values(*NAME_KEYS), values("class")
    if names and (released := re.fullmatch(r"\d+:([^:]+):(.*)", names[0])):
        own, names = [released[1]], [released[2]]
    elif names and re.search(r"\|\d+\|\d+$", names[0]):
        raise ValueError(f"{names[0][:60]!r} names a read, not a gene")
    own += [word for word in values("score") if not NUMBER.fullmatch(word.replace(".", "0", word.startswith(".")))]
    # ShortStack 3 marks a miRNA by an attribute, and older Ensembl files give the biotype as the source.
    biotypes = ["miRNA"] * (attributes.get("mirna") == "Y") + values(*BIOTYPE_KEYS, "feature")
    stated = [own_class(word) for word in own] + [biotype_class(word) or "" for word in biotypes + values("source")]
    # Infernal gives the family's name as the type.
    is_infernal = attributes.get("source") in ("cmscan", "cmsearch")
    families = [word for word in values("feature") if is_infernal or biotype_class(word) is None]
    names = names[:1] + values(*ID_KEYS)[: not names] + families + values("mdlname", "description", "product")
    names += values("note") if UNTYPED_SNORNA in stated else []  # where SGD says which kind it is
    if not (values(*NAME_KEYS, *ID_KEYS) or families) or not names[0]:
        names.insert(0, f"{interval.chrom}:{attributes['start']}-{attributes['end']}")
    elif not own and biotype_class(names[0]) not in (None, OTHER):
        stated.append(own_class(names[0]))
    is_transcript = "transcript_id" in attributes and attributes.get("feature") != "gene"
    parent = attributes.get("parent", "").partition(",")[0] or (_gene_key(attributes) if is_transcript else "")
    feature = _Feature(interval, names, stated, parent)
    if "blockstarts" in attributes:
        _add_blocks(feature, attributes)
    return feature


def _add_blocks(feature: _Feature, row: dict[str, str]) -> None:
    """BED12 has exons as blocks, and a coding sequence as a thick part that is not the whole."""
    if not (blocks := bed_blocks(feature.interval, row)):
        return
    feature.exons = [feature.interval._replace(start=start, end=end) for start, end in blocks]
    thick = row.get("thickstart"), row.get("thickend")
    feature.is_coding = thick[0] != thick[1] and thick != (row["start"], row["end"]) and not _is_small(feature)


def _is_small(feature: _Feature) -> bool:
    return feature.interval.end - feature.interval.start <= LONGEST_SMALL_GENE


def _genes(features: list[_Feature], by_id: dict[tuple[str, str], _Feature]) -> Iterator[Gene]:
    lineages = []
    # A gene without a biotype is of its transcripts' kind.
    inherited: dict[int, list[str]] = {}
    described: dict[int, list[str]] = {}  # RefSeq names a snoRNA's family only as its transcript's product
    has_exons = set()
    for feature in (feature for feature in features if feature.names):
        lineage = [feature]
        while len(lineage) < DEEPEST_NESTING and (parent := by_id.get((feature.interval.chrom, lineage[-1].parent))):
            lineage.append(parent)
            length = parent.interval.end - parent.interval.start
            kinds = [kind for kind in feature.stated if kind == OTHER or fits(kind, length)]
            inherited.setdefault(id(parent), []).extend(kinds + [OTHER] * feature.is_coding)
            if UNTYPED_SNORNA in kinds:
                described.setdefault(id(parent), []).extend(feature.names)
        if feature.exons:
            has_exons.add(id(lineage[-1]))
        lineages.append(lineage)

    for lineage in lineages:
        feature, name = lineage[0], lineage[-1].names[0]
        stated = [kind for part in lineage for kind in part.stated + [OTHER] * part.is_coding]
        length = max(part.interval.end - part.interval.start for part in lineage)
        names = [text for part in lineage for text in part.names] + described.get(id(feature), [])
        kind = gene_class(stated + inherited.get(id(feature), []), names, length)
        # A small gene stays whole, as a tRNA with an intron should.
        is_host = kind == OTHER and (feature.is_coding or not _is_small(feature))
        if (is_host and id(lineage[-1]) in has_exons) or (len(feature.exons) > 1 and not _is_small(feature)):
            yield from (Gene(*exon, name, kind, is_exon=True) for exon in feature.exons)
        else:
            yield Gene(*feature.interval, name, kind)
