"""SAM, BAM and CRAM as one stream of unpacked BAM records, by htslib."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ncclust.formats.genome import read_contigs
from ncclust.formats.text import numbered_lines, open_bytes
from ncclust.support.errors import InputError

SAM, BAM, CRAM = "SAM", "BAM", "CRAM"
SAM_HEADERS = (b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"@CO\t")
BATCH_BYTES = 2**21
BATCH_RECORDS = 2**19
DAMAGED = "the {} data is cut short or damaged; copy or upload the file again"

Stream = tuple[list[str], Iterator[bytes]]


def mapping_format(path: Path) -> str | None:
    with open_bytes(path) as stream:
        start = stream.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith((b"BAM\1", b"CRAM")):
        return BAM if start.startswith(b"BAM") else CRAM
    cells = start.partition(b"\n")[0].split(b"\t")
    is_record = len(cells) >= 11 and cells[5] not in (b"+", b"-", b".") and not start.startswith(b"#")
    return SAM if is_record or start.startswith(SAM_HEADERS) else None


@contextmanager
def open_records(path: Path, kind: str, genome: Path | None) -> Iterator[Stream]:
    """The contigs, and the records in pieces that may end anywhere."""
    import pysam

    pysam.set_verbosity(0)
    with tempfile.TemporaryDirectory(prefix="ncclust-") as scratch:
        if kind == BAM:
            with _blaming(path, DAMAGED.format(BAM)), pysam.AlignmentFile(str(path.resolve()), check_sq=False) as file:
                contigs = list(file.references)
            yield contigs, _unpacked(path)
        else:
            header, records = _sam_records(path) if kind == SAM else _cram_records(path, genome, Path(scratch))
            yield list(header.references), _as_bam(header, records, Path(scratch) / "batch.bam")


@contextmanager
def _blaming(path: Path, problem: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(path, problem) from error


def _unpacked(path: Path) -> Iterator[bytes]:
    import pysam

    with _blaming(path, DAMAGED.format(BAM)), pysam.BGZFile(str(path.resolve()), "rb", None) as file:
        file.read(int.from_bytes(file.read(8)[4:], "little"))
        for _ in range(int.from_bytes(file.read(4), "little")):
            file.read(int.from_bytes(file.read(4), "little") + 4)
        while piece := file.read(BATCH_BYTES):
            yield piece


def _as_bam(header: Any, records: Iterator[Any], scratch: Path) -> Iterator[bytes]:
    """Through a small uncompressed file, a batch at a time."""
    import pysam

    for first in records:
        with pysam.AlignmentFile(str(scratch), "wbu", header=header) as file:
            for record in chain([first], islice(records, BATCH_RECORDS)):
                file.write(record)
        yield from _unpacked(scratch)


def _sam_records(path: Path) -> tuple[Any, Iterator[Any]]:
    """Line by line, since htslib itself takes neither blank lines nor a byte-order mark."""
    import pysam

    lines, contigs = numbered_lines(path), {}
    for number, line in lines:
        if not line.startswith("@"):
            lines = chain([(number, line)], lines)
            break
        if line.startswith("@SQ"):
            contigs.update({cell[3:]: 2**31 - 1 for cell in line.split("\t") if cell.startswith("SN:")})
    with _blaming(path, "the @SQ header lines are not valid SAM"):
        header = pysam.AlignmentHeader.from_references(list(contigs), list(contigs.values()))

    def records() -> Iterator[Any]:
        for number, line in lines:
            try:
                record = pysam.AlignedSegment.fromstring(line, header)
            except (ValueError, OverflowError) as error:
                raise InputError(path, "not a whole SAM record; was the file cut short or edited?", number) from error
            if record.reference_id < 0 and (contig := line.split("\t")[2]) != "*":
                problem = f"no @SQ header line names {contig!r}; keep the header, as samtools view -h does"
                raise InputError(path, problem, number)
            yield record

    return header, records()


def _cram_records(path: Path, genome: Path | None, scratch: Path) -> tuple[Any, Iterator[Any]]:
    """htslib seeks a contig that it is not given at the header's addresses, so every contig is given.

    Those that the genome lacks stand as a single N: a file that needs one then fails its checksum, and one that
    holds its own reference, or uses none, never looks.
    """
    import pysam

    with _blaming(path, DAMAGED.format(CRAM)), pysam.AlignmentFile(str(path.resolve()), check_sq=False) as file:
        header, missing = file.header.copy(), dict.fromkeys(file.references)
    reference = scratch / "reference.fa"
    with reference.open("wb") as copy:
        for name, bases in read_contigs(genome, list(missing)) if genome else ():
            copy.writelines((b">", name.encode(), b"\n", bases or b"N", b"\n"))
            missing.pop(name, None)
        copy.write("".join(f">{name}\nN\n" for name in missing or ["*"]).encode())
    problem = (
        f"it cannot be decoded with {genome}; give the genome that it was mapped to, or copy the file again"
        if genome
        else "this CRAM file needs its reference; give the genome that it was mapped to with --genome"
    )

    def records() -> Iterator[Any]:
        with (
            _blaming(path, problem),
            pysam.AlignmentFile(str(path.resolve()), reference_filename=str(reference)) as file,
        ):
            yield from file

    return header, records()
