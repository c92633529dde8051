import numpy as np
import pytest

from ncclust.formats.maf import on_chromosome
from ncclust.support.place import Place

DNA = "".join(np.random.default_rng(1).choice(list("ACGT"), 400))


@pytest.fixture
def clusters(ncclust, table, tmp_path):
    def run(text, *options):
        (tmp_path / "in").write_text(text)
        ncclust("rnascclust", tmp_path / "in", "--out", tmp_path / "out", "--drawn-clusters", 0, *options)
        return [row["cluster"] for row in table(tmp_path / "out" / "clusters.tsv")]

    return run


@pytest.mark.parametrize(
    ("source", "chromosome"),
    [
        ("dm6.2L", "2L"),
        ("homo_sapiens.1", "1"),
        ("Sscrofa11.1.chr3", "chr3"),
        ("hg38.KI270728.1", "KI270728.1"),
        ("scaffold_12.1", "scaffold_12.1"),
        ("SL3.0ch01", "SL3.0ch01"),
    ],
)
def test_a_maf_source_loses_only_its_assembly(source, chromosome):
    assert on_chromosome(Place(source, 0, 1, "+")).chrom == chromosome


def test_equal_coordinates_in_different_assemblies_are_different_loci(clusters):
    blocks = (f"a\ns {assembly}.chrM 100 80 + 9000 {DNA[:80]}\n" for assembly in ("hg38", "mm10", "rn6"))
    assert clusters("\n".join(blocks)) == ["1"] * 3


@pytest.mark.parametrize(
    "layout", ["CLUSTAL W\n\nhg18.chr1/{0}-{1} {2}\nmm9.chr4/{0}-{1} {2}\n\n", ">chr1:{0}-{1}\n{2}\n"]
)
def test_windows_named_by_their_coordinates_do_not_cluster_by_overlap(clusters, layout):
    text = "".join(layout.format(at, at + 120, DNA[at : at + 120]) for at in range(40, 280, 40))
    assert clusters(text, *["--single-sequences"] * layout.startswith(">")) == [""] * 6


def test_rows_numbered_from_their_own_start_are_not_taken_for_one_locus(clusters):
    assert clusters(f"CLUSTAL W\n\nhg18.chr1/1-90 {DNA[:90]}\n\n" * 3) == ["1"] * 3


def test_crowds_of_overlapping_windows_leave_room_for_relatives(clusters):
    assert "1" in clusters(
        f">x\n{DNA[:220]}\n>y\n{DNA[220:340]}{DNA[70:130]}\n", "--single-sequences", "--window", 110, "--step", 1
    )


def test_a_name_twice_in_one_block_is_refused(refusal, tmp_path):
    (tmp_path / "in").write_text("CLUSTAL W\n\n" + "".join(f"{name} {DNA[:60]}\n" for name in "aabb"))
    assert "line 4: 'a' stands twice" in refusal("fold", tmp_path / "in", "--out", tmp_path / "out")


def test_rnafold_output_without_pairs_is_read(clusters):
    assert clusters(f">a\n{'A' * 30}\n{'.' * 30} (  0.00)\n", "--single-sequences") == [""]


def test_families_needs_every_shard(ncclust, refusal, test_data, tmp_path):
    ncclust("fold", test_data / "alignments.maf", "--out", tmp_path / "folded")
    (tmp_path / "clusters").write_text("id\tcluster\nelsewhere\t1\n")
    options = ["--folded", tmp_path / "folded", "--references", test_data / "seeds.sto", "--out", tmp_path / "out"]
    assert "it lacks 'elsewhere'" in refusal("families", tmp_path / "clusters", *options)
