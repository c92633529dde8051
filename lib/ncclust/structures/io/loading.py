"""From input files to the items to fold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ncclust.structures.alignment import GAP_LETTER, Alignment
from ncclust.structures.folding.reactivity_file import Reactivities
from ncclust.structures.io.coordinates import on_chromosome
from ncclust.structures.io.input_settings import InputSettings
from ncclust.structures.io.item_maker import ALIGNMENTS, WINDOWS, ItemMaker
from ncclust.structures.io.record_names import EMPTY_FILE, FILES, NO_REFERENCE, Ids, located, records_by_file
from ncclust.structures.io.records import Record
from ncclust.structures.io.region_cutting import BLOCKS, REGIONS, RegionCutter, read_regions
from ncclust.structures.io.stockholm import SHARD
from ncclust.support.errors import InputError
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say, warn, working_on

NAMED_SPECIES = 5


@working_on("reading alignments")
def load_alignments(
    paths: Sequence[Path],
    settings: InputSettings,
    ledger: Ledger,
    names: Sequence[str] = (),
    regions: Path | None = None,
    reactivities: Path | None = None,
) -> list[Alignment]:
    """The items to analyse, in input order. `names` replace the files' names in ids."""
    items: list[Alignment] = []
    ids, cutter = Ids(), RegionCutter(read_regions(regions), settings.reference) if regions else None
    probed, has_shards = Reactivities(reactivities) if reactivities else None, False
    species: dict[str, None] = {}  # of the first record of each file
    is_wanted = cutter.is_wanted if cutter else None
    for first, records in records_by_file(paths, names, settings.single_sequences, ledger, is_wanted):
        if settings.reference and len(species) < NAMED_SPECIES:
            species |= dict.fromkeys(_species(first))
        has_shards |= SHARD in first.features
        maker = ItemMaker(settings.with_limits(SHARD in first.features), ledger, ids, probed)
        if cutter and not first.is_block:
            raise first.error("--regions are cut out of a genome alignment in MAF; for a genome, use bedtools getfasta")
        if cutter:
            cutter.add(records, ledger)
        elif first.is_block and not settings.separate_blocks:
            maker.add_blocks(maker.usable(records))
        else:
            maker.add_records(map(located, maker.usable(records)))
        items += maker.finished()
    if cutter and cutter.has_seen_blocks:
        maker = ItemMaker(settings.with_limits(), ledger, ids, probed)
        maker.add_records(cutter.cut(ledger))
        items = maker.finished()
    if not items:
        _refuse_if_all_dropped(paths, ledger, list(species))
    if probed and items and not has_shards:
        probed.report_unused()
    if len(items) == 1 and first.headers and len(items[0].rows) > 1 and GAP_LETTER not in items[0].rows:
        warn("the input is one alignment without gaps; if each row is an item of its own, use --single-sequences")
    assemblies = list(map(_assembly, items))
    if len(set(filter(None, assemblies))) > 1:
        note = "items on several assemblies, whose names stay in their coordinates; --reference picks one"
        ledger.notes[note] += sum(map(bool, assemblies))
        items = [
            replace(item, interval=item.origin) if lost else item for item, lost in zip(items, assemblies, strict=True)
        ]
    for note, count in ledger.notes.items():
        say(f"{note}: {count:,}")
    return items


def sequence_alignments(sequences: Mapping[str, str]) -> list[Alignment]:
    """Those of the sequences, by id, that `fold --single-sequences` would keep."""
    maker = ItemMaker(InputSettings().with_limits(), Ledger(), Ids())
    maker.add_records(Record(Path(), 0, [name], [sequence], name) for name, sequence in sequences.items())
    return maker.finished()


def _assembly(item: Alignment) -> str:
    """The assembly prefix of the item's MAF source, such as `hg38.`."""
    return item.origin.chrom.removesuffix(item.interval.chrom) if item.origin and item.interval else ""


def _species(record: Record) -> list[str]:
    """Its rows, as --reference would name them."""
    sources = (row.chrom.removesuffix(f".{on_chromosome(row).chrom}") for row in record.intervals)
    return list(sources) or record.names


def _refuse_if_all_dropped(paths: Sequence[Path], ledger: Ledger, species: list[str]) -> None:
    for unit in (WINDOWS, ALIGNMENTS, REGIONS, BLOCKS, FILES):
        reasons = ledger.reasons.get(unit, Counter()).most_common()
        if causes := [f"{why} ({n:,} of {ledger.read[unit]:,} {unit})" for why, n in reasons if why != EMPTY_FILE]:
            source = f"{paths[0]}{' and the other inputs' * (len(paths) > 1)}"
            if species and any(why.startswith(NO_REFERENCE) for why, _ in reasons):
                causes.append(
                    f"give --reference a species that is present, such as {', '.join(species[:NAMED_SPECIES])}"
                )
            raise InputError(source, f"nothing is left to analyse: {'; '.join(causes)}")
