"""The reports of the whole-pipeline commands."""

import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from ncclust.report.figures.colours import BLUE
from ncclust.report.figures.guides import shortened
from ncclust.report.figures.marks import LETTER_WIDTH
from ncclust.report.sections.structure_elements import cluster_words
from ncclust.structures.msa.aligned_cluster import AlignedCluster, ClusterEvidence


@pytest.fixture(scope="module")
def run(ncclust, test_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    known = "--annotation", test_data / "annotation.gff3", "--genome", test_data / "genome.fa"
    known += "--samples", test_data / "samples.tsv"
    ncclust("blockclust", *sorted(test_data.glob("*_[123].bed")), *known, "--out", out, "--drawn-clusters", 2)
    return out


def test_every_cluster_and_locus_opens_and_the_inputs_are_named(run, read_page, table):
    page, cluster_of = (
        read_page(run / "report.html"),
        {row["id"]: row["cluster"] for row in table(run / "clusters.tsv")},
    )
    numbers = sorted(set(cluster_of.values()) - {""})
    assert sorted(page.views) == sorted([f"cluster={n}" for n in numbers] + [f"id={name}" for name in cluster_of])
    assert {link[1:] for link in page.links if "=" in link} <= set(page.views)
    assert re.search("Reads: control_1.bed, .*annotation.gff3.*Model: the one shipped", page.text)
    assert sorted(re.findall(r"cluster_(\d+)", (run / "tree.nwk").read_text())) == numbers
    assert sorted(cluster_of[row["id"]] for row in table(run / "representatives.tsv")) == numbers


def test_a_comparison_of_version_1_is_put_into_words(ncclust, run, read_page, table, tmp_path):
    rows = table(run / "comparison.tsv")
    columns = list(rows[0])[: list(rows[0]).index("log2_level_change") + 1]
    assert not {"gene", "change"} & set(columns)
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    (tmp_path / "old.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    ncclust("report", run, "--comparison", tmp_path / "old.tsv", "--out", tmp_path / "page", "--drawn-clusters", 0)
    gene, change = read_page(tmp_path / "page").row(rows[0]["id"])[1:3]
    assert gene == rows[0]["gene"]
    assert re.fullmatch(rf"{re.escape(rows[0]['feature'])} [0-9.]+% to [0-9.]+%", change)


def test_a_change_is_told_and_drawn_for_both_groups(run, read_page, table):
    page, change = read_page(run / "report.html"), table(run / "comparison.tsv")[0]
    assert "from control (3 samples) to treated (3 samples)" in page.text
    assert page.row(change["id"])[1:3] == [change["gene"], change["change"]]
    figure = page.view(f"id={change['id']}").figures[f"Reads of {change['id']}"]
    assert figure.texts[0].startswith(f"From control to treated: {change['change']}")
    # Each group's peak is the mean of its samples' reads per million, as in its track.
    tags = [row for row in table(run / "tag_counts.tsv") if row["id"] == change["id"]]
    totals = json.loads((run / "run.json").read_text())["mapped_reads"]
    for group, side in (("control", "control"), ("treated", "case")):
        depth = Counter()
        for tag in tags:
            rpm = np.mean([1e6 * float(tag[name]) / total for name, total in totals.items() if group in name])
            depth.update(dict.fromkeys(range(int(tag["start"]), int(tag["end"])), rpm))
        base, peak = depth.most_common(1)[0]
        assert figure.texts[figure.texts.index(group) - 1] == f"{peak:,.0f} RPM"
        track = run / f"coverage_{side}_{'plus' if change['strand'] == '+' else 'minus'}.bedgraph"
        rows = [row for row in map(str.split, track.read_text().splitlines()) if row[0] == change["chrom"]]
        assert [float(row[3]) for row in rows if int(row[1]) <= base < int(row[2])] == [pytest.approx(peak, abs=0.01)]


def test_plot_draws_what_the_page_shows_in_every_form(run, ncclust, read_figure, read_page, table, tmp_path):
    locus = next(row for row in table(run / "loci.tsv") if row["class"] == "miRNA")
    for form in ("svg", "pdf", "png"):
        ncclust("plot", run, locus["annotation"], "cluster_2", "pca", "--out", tmp_path / f"figure.{form}")
    page = read_page(run / "report.html")
    shown = [*page.view(f"id={locus['id']}").figures.values(), *page.view("cluster=2").figures.values()]
    texts = [text for figure in [*shown, page.figures["Principal components"]] for text in figure.texts]
    drawn = read_figure(tmp_path / "figure.svg").texts
    assert drawn[0] == f"{locus['annotation']} ({locus['id']})"
    assert [text for text in drawn[1:] if not text.startswith("Cluster 2:")] == texts
    pdf = (tmp_path / "figure.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 3 and b"/FontFile2" in pdf
    image = np.asarray(Image.open(tmp_path / "figure.png"))
    # The coverage rises where it does in the SVG.
    _, floor, *steps = shown[0].outlines("fill", BLUE)[0]
    rise = next(x for x, y in zip(steps[::2], steps[1::2], strict=True) if floor - y > 5)
    heights = (image[:420] == list(bytes.fromhex(BLUE[1:]))).all(axis=2).sum(axis=0) / 3
    assert (heights > 5).argmax() / 3 == pytest.approx(16 + rise, abs=1)


def test_plot_takes_a_link_and_says_what_it_cannot_draw(run, ncclust, read_figure, refusal, tmp_path):
    out = "--out", tmp_path / "figure.svg"
    assert "not a finished run" in refusal("plot", run / "loci.tsv", "map", *out)
    assert "close to it: locus_1" in refusal("plot", run, "Locus_1", *out, status=2)
    assert "no cluster, locus, gene or figure 'cluster_900'" in refusal(
        "plot", run, "map", "cluster_900", *out, status=2
    )
    assert "give --format" in refusal("plot", run, "map", "--out", tmp_path / "figure.dat", status=2)
    assert not list(tmp_path.iterdir())
    ncclust("plot", run, "file:///home/report.html#id=locus%5F1", *out)
    assert "locus_1" in read_figure(out[1]).texts[0]


def test_blockclust_without_a_locus_says_why(ncclust, read_page, refusal, tmp_path):
    (tmp_path / "few.bed").write_text("c\t10\t32\tACGTACGTACGTACGTACGTAC|3|1\t3\t+\n")
    ncclust("blockclust", tmp_path / "few.bed", "--out", tmp_path, "--markdown", tmp_path / "report.md")
    for text in (read_page(tmp_path / "report.html").text, (tmp_path / "report.md").read_text()):
        assert re.search("No loci were left.* 1 of 1 for this reason: .*--min-cluster-height", text)
    assert (tmp_path / "samples_mqc.tsv").read_text().splitlines()[-1].startswith("few\t0\t")
    assert "no figure pca, which needs three" in refusal(
        "plot", tmp_path, "pca", "--out", tmp_path / "figure.svg", status=2
    )
    assert (tmp_path / "report_files" / "report-map.png").exists()


def test_rnascclust_draws_its_clusters_and_names_their_families(ncclust, read_page, test_data, tmp_path):
    known = "--references", test_data / "seeds.sto"
    ncclust("rnascclust", test_data / "alignments.maf", *known, "--out", tmp_path)
    page = read_page(tmp_path / "report.html")
    assert sorted(re.findall(r"Cluster \d: 6 RNAs, all (\w+)", page.text)) == ["cloverleaf", "long_hairpin"]
    assert "12 of 13 alignments" in page.text
    rna = "species1.chr1:1000-1073(+)"
    assert page.row(rna)[-1] == "chr1:1001-1073 (+)"
    assert list(page.view(f"id={rna}").figures) == [
        f"{what} of {rna}" for what in ("Base pairs", "Structure", "Alignment")
    ]


def test_many_warnings_do_not_crowd_out_the_short_report(ncclust, test_data, tmp_path):
    ncclust("blockclust", test_data / "control_1.bed", "--out", tmp_path / "run")
    record = json.loads((tmp_path / "run/run.json").read_text())
    record["warnings"] = [f"sample_{number}.bam: none of its records can be used" for number in range(300)]
    (tmp_path / "run/run.json").write_text(json.dumps(record))
    ncclust("report", tmp_path / "run", "--out", tmp_path / "page.html", "--markdown", tmp_path / "short.md")
    short = (tmp_path / "short.md").read_text()
    assert "292 more warnings" in short and "## All clusters" in short
    assert (tmp_path / "page.html").read_text().count("none of its records") == 300


def test_the_share_of_reads_is_said_and_so_is_the_loss_of_another_run(ncclust, read_page, test_data, tmp_path, capfd):
    reads, out = tmp_path / "reads.bed", tmp_path / "out"
    reads.write_text("".join(f"c\t{at}\t{at + 22}\tt{at}|{n}|1\t{n}\t+\n" for at, n in ((10, 90), (500, 5), (900, 5))))
    ncclust("blockclust", reads, "--out", out)
    said = capfd.readouterr().err
    for text in (said, read_page(out / "report.html").text):
        assert "90.0% of the mapped reads lie in loci" in text and "too few reads for a locus" in text
    ncclust("rnascclust", test_data / "sequences.fasta", "--out", out)
    assert "replaces the results of blockclust" in capfd.readouterr().err and "replaces" not in said
    assert "Input: sequences.fasta." in read_page(out / "report.html").text


def test_windows_are_called_windows(ncclust, read_page, test_data, tmp_path):
    ncclust("rnascclust", test_data / "alignments.maf", "--window", 70, "--out", tmp_path)
    text = read_page(tmp_path / "report.html").text
    assert "windows analysed" in text and "one RNA can be in several" in text


def test_a_consensus_pair_is_one_that_a_row_has_and_low_support_is_said():
    rows = ["GAAAC", "CAAAG", "AAAAU", "AAAAA", "UAAAA", "GAAAC", "AAAAA"]
    cluster = AlignedCluster(1, list("abcdefg"), rows, "(...)", [], 0.7, 0.03)
    assert cluster.consensus() == ("GAAAC", "(...)")
    assert "Support is low (3%)" in cluster_words(cluster)
    hairpin = ClusterEvidence(1, 0, None, 0, ClusterEvidence.UNTESTED, "", 0)
    for other in (replace(cluster, support=0.8), replace(cluster, evidence=hairpin)):
        assert "Support" not in cluster_words(other)


def test_a_label_is_never_cut_inside_a_number():
    label = "NC_007605.genome:0-171823(+):141880-142000(+)"
    for room in range(20, 400, 3):
        short = shortened(label, room)
        assert set(re.findall(r"\d+", short)) <= set(re.findall(r"\d+", label))
        assert len(short) <= room / (LETTER_WIDTH * 12)
