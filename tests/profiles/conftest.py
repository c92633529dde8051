import pytest

from ncclust.formats.block_groups import read_block_groups


@pytest.fixture(scope="session")
def library(ncclust, test_data, tmp_path_factory):
    """A folder with the example library's blocks.txt and its labelled loci.tsv."""
    folder = tmp_path_factory.mktemp("library")
    ncclust("blocks", test_data / "reads.bam", "--out", folder / "blocks.txt")
    annotation = test_data / "annotation.gff3"
    ncclust("annotate", folder / "blocks.txt", "--annotation", annotation, "--out", folder / "loci.tsv")
    return folder


@pytest.fixture(scope="session")
def groups(library):
    return read_block_groups(library / "blocks.txt")


@pytest.fixture
def groups_of(ncclust, tmp_path):
    """Block groups from rows of contig, start, end, reads, mappings and strand."""

    def make(rows):
        lines = (
            f"{chrom}\t{start}\t{end}\ttag_{n}|{reads}|{places}\t{reads / places}\t{strand}\n"
            for n, (chrom, start, end, reads, places, strand) in enumerate(rows)
        )
        (tmp_path / "tags.bed").write_text("".join(lines))
        ncclust("blocks", tmp_path / "tags.bed", "--out", tmp_path / "blocks.txt")
        return read_block_groups(tmp_path / "blocks.txt")

    return make
