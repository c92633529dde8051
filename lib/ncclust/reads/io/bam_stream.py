"""SAM, BAM and CRAM as one stream of uncompressed BAM records. htslib checks headers, and turns the others into BAM."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ncclust.reads.io.genome import read_contigs
from ncclust.support.errors import InputError
from ncclust.support.io.text import numbered_lines, open_bytes
from ncclust.support.progress import Progress

SAM, BAM, CRAM = "SAM", "BAM", "CRAM"
SAM_HEADERS = (b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"@CO\t")
BATCH_BYTES = 2**21
BATCH_RECORDS = 2**19
CRAM_END_BYTES, CRAM_END_MARK = 38, b"\xe0EOF"  # the last container, and its start position
LONGEST_CONTIG = 2**31 - 1
DAMAGED = "the {} data is cut short or damaged; copy or upload the file again"

Stream = tuple[list[str], dict[str, str], Iterator[bytes]]


def mapping_format(path: Path) -> str | None:
    with open_bytes(path) as stream:
        start = stream.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith((b"BAM\1", b"CRAM")):
        return BAM if start.startswith(b"BAM") else CRAM
    cells = (start.splitlines() or [b""])[0].split(b"\t")
    is_record = len(cells) >= 11 and cells[1].isdigit() and cells[5] not in (b"+", b"-", b".")
    return SAM if is_record or start.startswith(SAM_HEADERS) else None


@contextmanager
def open_records(path: Path, kind: str, genome: Path | None) -> Iterator[Stream]:
    """The contigs, each read group's sample, and the records in pieces that may end anywhere."""
    with tempfile.TemporaryDirectory(prefix="ncclust-") as folder:
        scratch = Path(folder)
        header, records = _records(path, kind, genome, scratch)
        samples, first = _samples(header), list(islice(records, 1))
        if not samples and first and first[0].has_tag("RG"):  # `samtools merge -r` writes no @RG lines
            groups = {str(read.get_tag("RG")) for read in chain(first, records) if read.has_tag("RG")}
            samples = {group: group for group in sorted(groups)}
            first, records = [], _records(path, kind, genome, scratch)[1]
        pieces = _decompressed(path) if kind == BAM else _as_bam(header, chain(first, records), scratch / "batch.bam")
        yield list(header.references), samples, pieces


def unmapped_sequences(path: Path, kind: str, genome: Path | None, most: int) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="ncclust-") as folder:
        records = _records(path, kind, genome, Path(folder))[1]
        return list(islice((read.query_sequence or "" for read in records if read.is_unmapped), most))


def _records(path: Path, kind: str, genome: Path | None, scratch: Path) -> tuple[Any, Iterator[Any]]:
    """The header and the records, as pysam's objects."""
    import pysam

    pysam.set_verbosity(0)
    if kind != BAM:
        return _sam_records(path) if kind == SAM else _cram_records(path, genome, scratch)

    def content() -> Iterator[Any]:
        with (
            _as_input_error(path, DAMAGED.format(BAM)),
            pysam.AlignmentFile(str(path.resolve()), check_sq=False) as file,
        ):
            yield file.header
            yield from file.fetch(until_eof=True)

    records = content()
    return next(records), records


def _samples(header: Any) -> dict[str, str]:
    lines = (line.split("\t") for line in str(header).splitlines() if line.startswith("@RG\t"))
    groups = ({cell[:2]: cell[3:].strip() for cell in cells} for cells in lines)
    return {group["ID"]: group.get("SM") or group["ID"] for group in groups if group.get("ID")}


@contextmanager
def _as_input_error(path: Path, problem: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(path, problem) from error


def _decompressed(path: Path) -> Iterator[bytes]:
    """BGZF is gzip, and our reader of that is twice as fast as pysam's and lets other threads run."""
    with open_bytes(path) as file:
        file.read(int.from_bytes(file.read(8)[4:], "little"))
        for _ in range(int.from_bytes(file.read(4), "little")):
            file.read(int.from_bytes(file.read(4), "little") + 4)
        yield from iter(lambda: file.read(BATCH_BYTES), b"")


def _as_bam(header: Any, records: Iterator[Any], scratch: Path) -> Iterator[bytes]:
    """Through a small uncompressed file, a batch at a time."""
    import pysam

    for first in records:
        with pysam.AlignmentFile(str(scratch), "wbu", header=header) as file:
            for record in chain([first], islice(records, BATCH_RECORDS)):
                file.write(record)
        yield from _decompressed(scratch)


def _sam_records(path: Path) -> tuple[Any, Iterator[Any]]:
    """Line by line, since htslib itself takes neither blank lines nor a byte-order mark."""
    import pysam

    lines, contigs, read_groups = numbered_lines(path), {}, []
    for number, line in lines:
        if not line.startswith("@"):
            lines = chain([(number, line)], lines)
            break
        if line.startswith("@RG"):
            read_groups.append(line + "\n")
        if line.startswith("@SQ"):
            contigs.update({cell[3:]: LONGEST_CONTIG for cell in line.split("\t") if cell.startswith("SN:")})
    with _as_input_error(path, "the @SQ header lines are not valid SAM"):
        header = pysam.AlignmentHeader.from_references(list(contigs), list(contigs.values()), "".join(read_groups))

    def records() -> Iterator[Any]:
        for number, line in lines:
            cells = line.split("\t", 3)
            if len(cells) > 3 and cells[2] != "*" and cells[2] not in contigs:
                problem = f"no @SQ header line names {cells[2][:40]!r}; keep the header, as samtools view -h does"
                raise InputError(path, problem, number)
            try:
                record = pysam.AlignedSegment.fromstring(line, header)
            except (ValueError, OverflowError) as error:
                raise InputError(path, "not a whole SAM record; was the file cut short or edited?", number) from error
            if max(record.reference_end or record.reference_start, record.next_reference_start) > LONGEST_CONTIG:
                raise InputError(path, f"the position is over SAM's limit of {LONGEST_CONTIG:,}", number)
            record.template_length = 0  # unused, and BAM has less room for it than SAM
            yield record

    return header, records()


def _cram_records(path: Path, genome: Path | None, scratch: Path) -> tuple[Any, Iterator[Any]]:
    """htslib gets a copy of the contigs whose checksums are right, as it wants an index and does not check them all."""
    import pysam

    # This is where htslib seeks a contig that it is not given, and it may name a server.
    os.environ["REF_PATH"] = os.devnull
    with _as_input_error(path, DAMAGED.format(CRAM)), pysam.AlignmentFile(str(path.resolve()), check_sq=False) as file:
        header = file.header.copy()
        checksums = {line["SN"]: line.get("M5", "").lower() for line in header.to_dict().get("SQ", [])}
    _require_cram_end(path)
    reference = scratch / "reference.fa"
    with reference.open("wb") as copy:
        for name, bases in read_contigs(genome, list(checksums)) if genome else ():
            if checksums[name] in ("", hashlib.md5(bases, usedforsecurity=False).hexdigest()):
                copy.writelines((b">", name.encode(), b"\n", bases, b"\n"))
    problem = (
        f"it cannot be decoded with {genome}; give the genome that it was mapped to, or copy the file again"
        if genome
        else "this CRAM file needs its reference; give the genome that it was mapped to with --genome"
    )

    def records() -> Iterator[Any]:
        given = str(reference) if reference.stat().st_size else None
        with (
            _as_input_error(path, problem),
            pysam.AlignmentFile(str(path.resolve()), check_sq=False, reference_filename=given) as file,
        ):
            progress, size, found = Progress(f"reading {path.name}"), path.stat().st_size, file.fetch(until_eof=True)
            for first in found:
                yield from chain([first], islice(found, BATCH_RECORDS))
                progress.update(file.tell(), size)

    return header, records()


def _require_cram_end(path: Path) -> None:
    """htslib only warns of a file that is cut between containers. Versions 2.1 to 3.1 end in an empty one."""
    with path.open("rb") as file:
        version = tuple(file.read(6)[4:])
        file.seek(max(path.stat().st_size - CRAM_END_BYTES, 0))
        if (2, 1) <= version <= (3, 1) and CRAM_END_MARK not in file.read():
            raise InputError(path, DAMAGED.format(CRAM))
