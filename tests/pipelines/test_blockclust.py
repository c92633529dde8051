import json
import shutil
from collections import Counter

import pytest

METHODS = ("sensitive", "published")
LOCUS_COLUMNS = "id\tchrom\tstart\tend\tstrand\treads\tblocks\tannotation\tclass\tprediction\tprobability"
QUICK = "--drawn-clusters", 0


@pytest.fixture(scope="module")
def whole(ncclust, test_data, tmp_path_factory):
    """The default method's results, with an annotation and a genome."""
    folder = tmp_path_factory.mktemp("whole")
    given = "--annotation", test_data / "annotation.gff3", "--reject", test_data / "reject.bed"
    ncclust("blockclust", test_data / "reads.bam", *given, "--genome", test_data / "genome.fa", "--out", folder, *QUICK)
    return folder


def run_stages(ncclust, folder, reads, annotation, method, genome=None):
    blocks, features, graph = folder / "blocks.txt", [folder / "profiles"], folder / "graph"
    with_genome = ("--genome", genome) if genome else ()
    ncclust("blocks", *reads, *with_genome, "--out", folder / "all", "--tag-counts", folder / "tags")
    products = "--products", folder / "products.tsv", "--product-counts", folder / "product_counts.tsv"
    given = folder / "all", *annotation, *with_genome, "--tag-counts", folder / "tags"
    ncclust("annotate", *given, *products, "--groups-out", blocks, "--out", folder / "labelled")
    ncclust("encode-profiles", blocks, *with_genome, "--method", method, "--out", features[0])
    if genome:
        ncclust("sequences", folder / "labelled", *with_genome, "--out", folder / "sequences.fa")
    if genome and method == "published":
        features.append(folder / "structures")
        ncclust("sequences", folder / "labelled", *with_genome, "--flank", 70, "--out", folder / "flanked")
        ncclust("fold", folder / "flanked", "--single-sequences", "--method", method, "--out", folder / "folded")
        ncclust("encode-structures", folder / "folded", "--out", features[1])
    ncclust("neighbours", *features, "--out", graph, "--table", folder / "neighbours.tsv")
    ncclust("cluster", graph, "--out", folder / "clusters.tsv", "--bed", folder / "clusters.bed")
    context = "--loci", folder / "labelled", "--graph", graph, "--clusters", folder / "clusters.tsv"
    ncclust("classify", features[0], *context, "--out", folder / "loci.tsv", "--candidates", folder / "candidates.tsv")
    if genome:
        fasta = "--precursors", folder / "precursors.fa", "--matures", folder / "matures.fa"
        ncclust("mirnas", blocks, "--loci", folder / "loci.tsv", *with_genome, "--out", folder / "mirnas.tsv", *fasta)


def assert_same_files(staged, whole):
    names = {path.name for path in staged.iterdir() if path.suffix}
    assert len(names) >= 6
    for name in names:
        assert (staged / name).read_text() == (whole / name).read_text(), name


def test_the_stages_give_the_same_files_with_a_genome(ncclust, test_data, whole, tmp_path):
    annotation = "--annotation", test_data / "annotation.gff3", "--reject", test_data / "reject.bed"
    run_stages(ncclust, tmp_path, [test_data / "reads.bam"], annotation, "sensitive", test_data / "genome.fa")
    assert_same_files(tmp_path, whole)


@pytest.mark.parametrize("method", METHODS)
def test_the_stages_give_the_same_files_as_one_thread_over_two_samples(ncclust, test_data, table, tmp_path, method):
    reads, annotation = (
        [test_data / "control_1.bed", test_data / "treated_1.bed"],
        ("--annotation", test_data / "annotation.bed"),
    )
    ncclust("blockclust", *reads, *annotation, "--method", method, "--threads", 1, "--out", tmp_path / "whole", *QUICK)
    run_stages(ncclust, tmp_path / "staged", reads, annotation, method)
    assert_same_files(tmp_path / "staged", tmp_path / "whole")
    assert list(table(tmp_path / "whole" / "counts.tsv")[0]) == ["id", "control_1", "treated_1"]


def test_the_published_method_joins_the_structure_graphs(ncclust, test_data, table, tmp_path):
    lines = (test_data / "control_1.bed").read_text().splitlines(keepends=True)
    (tmp_path / "few.bed").write_text("".join(lines[: len(lines) // 12]))
    for name, genome in (("plain", None), ("joined", test_data / "genome.fa")):
        run_stages(ncclust, tmp_path / name, [tmp_path / "few.bed"], (), "published", genome)
    plain, joined = (
        {(row["id"], row["neighbour"]): float(row["similarity"]) for row in table(tmp_path / name / "neighbours.tsv")}
        for name in ("plain", "joined")
    )
    structural = [2 * joined[pair] - plain[pair] for pair in plain]
    assert 0.02 < min(structural) < max(structural) < 1.001


def test_clusters_follow_the_classes_and_find_the_new_one(whole, table):
    loci = table(whole / "loci.tsv")
    assert "\t".join(loci[0]).startswith(LOCUS_COLUMNS)
    members = {}
    for locus, row in zip(loci, table(whole / "clusters.tsv"), strict=True):
        members.setdefault(row["cluster"], Counter())[locus["class"]] += 1
    members.pop("", None)
    assert sum(max(counts.values()) for counts in members.values()) > 0.85 * len(loci)
    assert any(counts[""] >= max(8, 0.85 * counts.total()) for counts in members.values())


def test_candidates_are_the_unannotated_loci_with_their_known_neighbours(whole, table):
    loci, candidates = table(whole / "loci.tsv"), table(whole / "candidates.tsv")
    assert {row["id"] for row in candidates} == {row["id"] for row in loci if not row["class"]}
    assert [int(row["rank"]) for row in candidates] == list(range(1, len(candidates) + 1))
    known = {row["id"]: f"{row['annotation']} ({row['class']})" for row in loci if row["class"]}
    listed = [row["neighbour"] for row in table(whole / "neighbours.tsv") if row["id"] == candidates[0]["id"]]
    assert candidates[0]["nearest_known"].startswith(next(known[name] for name in listed if name in known))


def test_copies_rank_after_independent_candidates(ncclust, table, tmp_path):
    tags = [
        ("known", "tag_a|9000|2", 4500),
        ("shadow", "tag_a|9000|2", 4500),
        ("new", "tag_b|800|2", 400),
        ("twin", "tag_b|800|2", 400),
    ]
    lines = [f"{chrom}\t10\t32\t{name}\t{height}\t+\n" for chrom, name, height in tags]
    (tmp_path / "tags.bed").write_text("".join(lines) + "weak\t0\t90\ttag_c|60|1\t60\t+\n")
    (tmp_path / "genes.bed").write_text("known\t0\t80\t1:miRNA:mir-1\t0\t+\n")
    run_stages(ncclust, tmp_path, [tmp_path / "tags.bed"], ("--annotation", tmp_path / "genes.bed"), "sensitive")
    found = [(row["chrom"], row["copies"], row["copy_of_known"]) for row in table(tmp_path / "candidates.tsv")]
    assert sorted(found[:2]) == [("new", "2", ""), ("weak", "1", "")]
    assert found[2:] == [("twin", "2", ""), ("shadow", "2", "mir-1")]


def test_the_stages_keep_the_columns_of_an_empty_table(ncclust, tmp_path):
    (tmp_path / "tags.bed").write_text("chr1\t500\t522\ttag|3|1\t3\t+\n")
    run_stages(ncclust, tmp_path, [tmp_path / "tags.bed"], (), "sensitive")
    assert (tmp_path / "loci.tsv").read_text().startswith(LOCUS_COLUMNS)


def test_the_counts_balance(whole, table):
    counts = json.loads((whole / "run.json").read_text())["counts"]
    assert all(unit["read"] == unit["used"] + unit["dropped"] for unit in counts.values())
    assert counts["block groups"]["used"] == len(table(whole / "loci.tsv"))
    assert counts["block groups"]["dropped"] == len(table(whole / "dropped.tsv")) > 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("reads", [3, 300])
def test_no_locus_or_one_is_a_valid_result(ncclust, test_data, table, tmp_path, method, reads):
    (tmp_path / "tags.bed").write_text(f"chr1\t500\t522\ttag|{reads}|1\t{reads}\t+\n")
    options = "--method", method, "--genome", test_data / "genome.fa", "--classifier", "nearest"
    ncclust("blockclust", tmp_path / "tags.bed", *options, "--out", tmp_path, *QUICK)
    assert [row["cluster"] for row in table(tmp_path / "clusters.tsv")] == [""] * (reads > 50)
    assert len(table(tmp_path / "loci.tsv")) == (reads > 50) and table(tmp_path / "neighbours.tsv") == []
    assert (tmp_path / "report.html").exists()


def test_a_run_without_a_genome_removes_the_sequences_of_an_earlier_one(ncclust, whole, tmp_path):
    out = shutil.copytree(whole, tmp_path / "out")
    assert (out / "sequences.fa").exists()
    (tmp_path / "tags.bed").write_text("")
    ncclust("blockclust", tmp_path / "tags.bed", "--out", out, *QUICK)
    assert not (out / "sequences.fa").exists()


def test_shards_of_a_library_get_the_class_priors_of_the_whole(ncclust, library, table, tmp_path):
    groups = [f">{text}" for text in f"\n{(library / 'blocks.txt').read_text()}".replace("\n>", "\n\0").split("\0")[1:]]
    contig = groups[0].split()[1]
    shards = {"whole": groups, "a": [text for text in groups if text.split()[1] == contig]}
    shards["b"] = [text for text in groups if text not in shards["a"]]
    for name, texts in shards.items():
        (tmp_path / name).write_text("".join(texts))
        ncclust("encode-profiles", tmp_path / name, "--out", tmp_path / f"{name}.npz")
    assert shards["b"]

    def neighbours(*names):
        ncclust(
            "neighbours",
            *(tmp_path / f"{name}.npz" for name in names),
            "--out",
            tmp_path / "graph",
            "--table",
            tmp_path / "table",
        )
        return sorted(table(tmp_path / "table"), key=lambda row: row["id"])

    assert neighbours("b", "a") == neighbours("whole")
