"""From files of reads to loci: what `tags` and `blocks` do, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ncclust.reads.counting.library_checks import OVERRIDE, unsuited_sample
from ncclust.reads.counting.pooling import pooled
from ncclust.reads.counting.read_counts import ReadSettings
from ncclust.reads.counting.sample_agreement import on_opposite_strands, on_other_contigs
from ncclust.reads.counting.tag_table import Tags
from ncclust.reads.io.bam_stream import mapping_format
from ncclust.reads.io.contig_names import matching_contigs, no_common_contig
from ncclust.reads.io.genome import Genome
from ncclust.reads.io.mapped_reads import read_samples
from ncclust.reads.io.sample_names import file_names, sample_names
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.blockbuster import BlockSettings, find_blocks
from ncclust.reads.loci.given_loci import given_groups, read_given_loci
from ncclust.support.errors import InputError
from ncclust.support.ledger import READS_IN_LOCI, Ledger
from ncclust.support.parallel import thread_map
from ncclust.support.progress import warn


@dataclass(frozen=True)
class Libraries:
    paths: Sequence[Path]
    names: Sequence[str] = ()  # in place of the files' names
    genome: Path | None = None  # for long hairpins, for CRAM, and for bases written as `=`
    settings: ReadSettings = field(default_factory=ReadSettings)
    loci: Path | None = None  # to quantify, in place of calling them


@dataclass(frozen=True)
class Called:
    """Loci called once over all samples."""

    groups: BlockGroups
    samples: list[str]
    heights: csr_array  # tag by sample
    genome: Genome | None = None

    def counts(self) -> np.ndarray:
        """Locus by sample, in whole reads."""
        return np.rint(self.groups.totals(self.heights)).astype(np.int64)

    def take(self, loci: np.ndarray) -> "Called":
        return replace(self, groups=self.groups.take(loci), heights=self.heights[self.groups.rows(loci)])


class Pool(NamedTuple):
    tags: Tags  # sorted
    heights: csr_array  # tag by sample
    samples: list[str]
    paths: list[Path]  # of each sample


def pool_libraries(libraries: Libraries, ledger: Ledger) -> Pool:
    pool = pool_samples(*read_libraries(libraries, ledger), libraries.settings)
    ledger.mapped_reads.update(zip(pool.samples, pool.heights.sum(axis=0).round(2).tolist(), strict=True))
    return pool


def read_libraries(libraries: Libraries, ledger: Ledger) -> tuple[list[Tags], list[str], list[Path]]:
    """Each sample's tags, name and file."""
    paths, settings = libraries.paths, libraries.settings
    files, ledgers = file_names(paths, libraries.names), [Ledger() for _ in paths]
    by_file = thread_map(
        lambda i: read_samples(paths[i], settings, libraries.genome, ledgers[i]), range(len(paths)), "reading samples"
    )
    _account_for_records(paths, [any(map(len, found.values())) for found in by_file], ledgers, ledger)
    names = sample_names([(file, own) for file, found in zip(files, by_file, strict=True) for own in found])
    paths = [path for path, found in zip(paths, by_file, strict=True) for _ in found]
    samples = _with_common_contig_names([found.pop(own) for found in by_file for own in list(found)])
    if pair := on_other_contigs(samples):
        odd, other = pair
        problem = no_common_contig(samples[other].contigs, samples[odd].contigs, f"the reads of {names[other]}")
        raise InputError(paths[odd], problem)
    return samples, names, paths


def pool_samples(samples: list[Tags], names: list[str], paths: list[Path], settings: ReadSettings) -> Pool:
    """Empties `samples`, to free their memory."""
    tags, heights = pooled(samples)
    # A small BED file may well be made by hand, with the same intervals on both strands.
    fewest_stacks = [1 if mapping_format(path) else 10 for path in paths]
    if not settings.skip_library_checks and (unsuited := unsuited_sample(tags, heights, fewest_stacks)):
        raise InputError(paths[unsuited[0]], f"{unsuited[1]} {OVERRIDE}")
    return Pool(tags, heights, names, paths)


def _account_for_records(paths: Sequence[Path], has_tags: list[bool], parts: list[Ledger], ledger: Ledger) -> None:
    """A file whose records were all refused is an error, unless another file has reads."""
    for path, is_used, part in zip(paths, has_tags, parts, strict=True):
        ledger.read.update(part.read)
        ledger.used.update(part.used)
        ledger.notes.update(part.notes)
        ledger.reasons["records"].update(part.reasons["records"])
        if part.read["records"] and not is_used:
            reasons = "; ".join(f"{count:,} {reason}" for reason, count in part.reasons["records"].most_common())
            problem = f"none of its {part.read['records']:,} records can be used ({reasons})"
            if not any(has_tags):
                raise InputError(path, f"{problem}; give trimmed small RNA reads, mapped to their own species' genome")
            warn(f"{path}: {problem}")


def call_loci(libraries: Libraries, settings: BlockSettings, ledger: Ledger) -> Called:
    given = read_given_loci(libraries.loci) if libraries.loci else None
    tags, heights, names, paths = pool_libraries(libraries, ledger)
    genome = Genome(libraries.genome) if libraries.genome else None
    if given is None:
        groups, rows = find_blocks(tags, settings, ledger, genome)
    else:
        groups, rows = given_groups(given, tags, settings, ledger)
    is_used = np.zeros(len(tags), np.bool_)
    is_used[rows] = True
    # Rounded twice, so that half a read falls the same way from BAM as from the few digits of a tags file.
    ledger.notes[READS_IN_LOCI] += round(round(float(tags.height.sum(where=is_used)), 1))
    called = Called(groups, names, heights[rows], genome)
    if pair := on_opposite_strands(groups.tags, called.heights):
        odd, other = pair
        raise InputError(
            paths[odd],
            f"its reads are antisense to those of {names[other]}, so one of the two is reverse-stranded; "
            "run ncclust tags --reverse-stranded on that one, and give the result in its place",
        )
    return called


def _with_common_contig_names(samples: list[Tags]) -> list[Tags]:
    """A contig has the name that the first sample to have it gave it, so that chr1 and 1 pool."""
    known: set[str] = set()
    renamed = []
    for tags in samples:
        own = set(tags.contigs)
        names = matching_contigs(own - known, known - own)
        renamed.append(replace(tags, contigs=[names.get(name, name) for name in tags.contigs]))
        known.update(renamed[-1].contigs)
    return renamed
