"""The reports of the whole-pipeline commands."""

import re

import numpy as np


def test_blockclust_and_the_stage_tell_the_same(ncclust, read_page, report, table, test_data, tmp_path):
    out, few = tmp_path / "out", ("--drawn-clusters", 2)
    libraries = test_data / "control_1.bed", test_data / "treated_1.bed"
    ncclust("blockclust", *libraries, "--annotation", test_data / "annotation.gff3", "--out", out, *few)
    ncclust("encode-profiles", out / "blocks.txt", "--out", tmp_path / "features.npz")
    ncclust("neighbours", tmp_path / "features.npz", "--out", tmp_path / "graph.npz")
    given = {"--blocks": "blocks.txt", "--loci": "loci.tsv", "--counts": "counts.tsv", "--candidates": "candidates.tsv"}
    written = {"--tree": "tree.nwk", "--representatives": "representatives.tsv", "--multiqc": "samples_mqc.tsv"}
    words = [word for flag, name in given.items() for word in (flag, out / name)]
    words += [word for flag, name in written.items() for word in (flag, tmp_path / name)]
    staged, whole = (
        report(out / "clusters.tsv", tmp_path / "graph.npz", *words, *few).html,
        read_page(out / "report.html"),
    )

    assert staged.text.split("Each dot")[1] == whole.text.split("Each dot")[1]
    assert len(whole.images) == 4 and all(map(np.array_equal, staged.images, whole.images))
    assert all((tmp_path / name).read_text() == (out / name).read_text() for name in written.values())
    cluster_of = {row["id"]: row["cluster"] for row in table(out / "clusters.tsv")}
    numbers = sorted(set(cluster_of.values()) - {""})
    assert sorted(re.findall(r"cluster_(\d+)", (out / "tree.nwk").read_text())) == numbers
    assert sorted(cluster_of[row["id"]] for row in table(out / "representatives.tsv")) == numbers


def test_blockclust_without_a_locus_says_why(ncclust, read_page, table, tmp_path):
    (tmp_path / "few.bed").write_text("c\t10\t32\tACGTACGTACGTACGTACGTAC|3|1\t3\t+\n")
    ncclust("blockclust", tmp_path / "few.bed", "--out", tmp_path, "--markdown", tmp_path / "report.md")
    for text in (read_page(tmp_path / "report.html").text, (tmp_path / "report.md").read_text()):
        assert re.search("No loci were left.* 1 of 1 for this reason: .*--min-cluster-height", text)
    assert [(row["Sample"], row["Reads in loci"]) for row in table(tmp_path / "samples_mqc.tsv")] == [("few", "0")]


def test_rnascclust_draws_its_clusters_and_names_their_families(ncclust, read_page, test_data, tmp_path):
    known = "--references", test_data / "seeds.sto"
    ncclust("rnascclust", test_data / "alignments.maf", *known, "--out", tmp_path)
    page = read_page(tmp_path / "report.html")
    assert sorted(re.findall(r"Cluster \d: 6 RNAs, all (\w+)", page.text)) == ["cloverleaf", "long_hairpin"]
    assert len(page.images) == 4 and "12 of 13 alignments" in page.text
    assert page.row("species1.chr1:1000-1073(+)")[1] == "chr1:1001-1073 (+)"
