"""Small files of reads, written out in each test."""

import pytest

CONTIGS = ("chr1", "chr2", "chrM", "HGNC=1&LOCI=[chr7:9-10]")


@pytest.fixture
def record():
    """A SAM line. `start` is from 0, and the bases are as SAM stores them."""

    def line(name, start, bases="ACGTTGCAAGGCTTAACCGA", flag=0, contig="chr1", cigar=None, tags=()):
        cigar = cigar or f"{20 if bases == '*' else len(bases)}M"
        return "\t".join(map(str, (name, flag, contig, start + 1, 255, cigar, "*", 0, 0, bases, "*", *tags)))

    return line


@pytest.fixture
def sam(tmp_path):
    def write(lines, name="reads.sam"):
        header = [f"@SQ\tSN:{contig}\tLN:100000" for contig in CONTIGS]
        (tmp_path / name).write_text("\n".join([*header, *lines]) + "\n")
        return tmp_path / name

    return write


@pytest.fixture
def tsv(tmp_path):
    """A file of rows, each a tuple or a line with spaces for tabs."""

    def write(name, *rows):
        cells = (row.split(" ") if isinstance(row, str) else map(str, row) for row in rows)
        (tmp_path / name).write_text("".join("\t".join(row) + "\n" for row in cells))
        return tmp_path / name

    return write


@pytest.fixture
def tags_of(ncclust, tmp_path):
    """The lines that `tags` writes, with spaces for tabs."""

    def run(path, *options):
        ncclust("tags", path, "--out", tmp_path / "tags.bed", *options)
        return (tmp_path / "tags.bed").read_text().replace("\t", " ").splitlines()

    return run
