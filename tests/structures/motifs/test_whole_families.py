from collections import defaultdict

import numpy as np
import pytest

from ncclust.structures.alignment import Alignment
from ncclust.structures.io.stockholm import parse_stockholm, write_stockholm
from ncclust.structures.msa.aligned_cluster_files import read_aligned_clusters
from ncclust.support.io.text import numbered_lines
from simulator.families import LETTERS, alignment_of, descendants, evolve, new_family, paralog
from simulator.family_files import STRUCTURES

CLOVERLEAF, THREE_WAY = STRUCTURES["cloverleaf"], STRUCTURES["three_way"]


def noise(length, random):
    return random.choice(LETTERS[:4], length).tobytes().decode()


def copies(shape, count, divergence, random):
    family = new_family(shape, random)
    return [paralog(family, "", 1, divergence, 0, random).sequence for _ in range(count)]


def overlap(first, second):
    return (min(first[1], second[1]) - max(first[0], second[0])) / (max(first[1], second[1]) - min(first[0], second[0]))


@pytest.fixture
def run(ncclust, table, tmp_path):
    """Cluster named sequences, and give the rows of clusters.tsv by id, and the aligned clusters."""

    def cluster(sequences, *options):
        (tmp_path / "in.fa").write_text("".join(f">{name}\n{text}\n" for name, text in sequences.items()))
        ncclust("rnascclust", tmp_path / "in.fa", "--out", tmp_path / "out", "--drawn-clusters", 0, *options)
        rows = {row["id"]: row for row in table(tmp_path / "out" / "clusters.tsv")}
        return rows, read_aligned_clusters([tmp_path / "out" / "alignments"])

    return cluster


def test_subfamilies_merge_into_one_family_and_stay_as_subclusters(run):
    random, sequences = np.random.default_rng(1), {}
    for name, shape in (("a", CLOVERLEAF), ("b", THREE_WAY)):
        family = new_family(shape, random)
        for branch in range(3):
            root = evolve(family, family.ancestor, 0.55, random)
            for copy in range(4):
                sequences[f"{name}{branch}{copy}"] = alignment_of(
                    "", descendants(family, root, 1, 0.05, random)
                ).sequence
    rows, _ = run(sequences)
    assert len({(name[0], row["cluster"]) for name, row in rows.items()}) == 2
    assert {row["cluster"] for row in rows.values()} == {"1", "2"}
    tight, _ = run(sequences, "--rounds", 0)
    assert len({row["cluster"] for row in tight.values()}) > 2
    assert [row["subcluster"] for row in rows.values()] == [row["cluster"] for row in tight.values()]
    assert not any(row["cluster"] for row in run(sequences, "--min-size", 13)[0].values())


def test_rows_and_bed_are_cut_to_the_motif_on_either_strand(run, table, tmp_path):
    random, sequences, true = np.random.default_rng(2), {}, {}
    for number, gene in enumerate(copies(CLOVERLEAF, 8, 0.15, random)):
        before, after = random.integers(40, 130, 2).tolist()
        name = f"chr{number}:1000-{1000 + before + len(gene) + after}({'+-'[number % 2]})"
        sequences[name], true[name] = noise(before, random) + gene + noise(after, random), (before, before + len(gene))
    _, (cluster,) = run(sequences)
    assert sorted(cluster.members) == sorted(sequences)
    bed = {line.split()[3]: line.split() for line in (tmp_path / "out" / "clusters.bed").read_text().splitlines()}
    text = (tmp_path / "out" / "alignments" / "cluster_1.sto").read_text()
    for name, row, (start, end) in zip(cluster.members, cluster.rows, cluster.parts, strict=True):
        assert overlap((start, end), true[name]) > 0.75
        assert row.replace("-", "") == sequences[name][start:end]
        assert f"\n{name}/{start + 1}-{end} " in text
        offset = start if name.endswith("(+)") else len(sequences[name]) - end
        assert bed[f"{name}:cluster_1"][1:3] == [str(1000 + offset), str(1000 + offset + end - start)]
    assert len(table(tmp_path / "out" / "cluster_summary.tsv")[0]["consensus"]) < 100


def test_whole_genes_stay_whole_and_ids_like_parts_read_back(run):
    genes = copies(THREE_WAY, 6, 0.15, np.random.default_rng(3))
    sequences = {f"AB{number}.1/11-{10 + len(gene)}": gene for number, gene in enumerate(genes)}
    _, (cluster,) = run(sequences, "--single-sequences")
    assert cluster.row_names == cluster.members == list(sequences)


def test_long_items_hold_several_motifs_and_the_stages_agree(run, ncclust, tmp_path):
    random, sequences, true = np.random.default_rng(4), {}, defaultdict(list)
    motifs = zip(copies(CLOVERLEAF, 5, 0.1, random), copies(THREE_WAY, 5, 0.1, random), strict=True)
    for number, genes in enumerate(motifs):
        text = noise(random.integers(50, 300), random)
        for gene in genes:
            true[f"utr{number}"].append((len(text), len(text) + len(gene)))
            text += gene + noise(random.integers(450, 600), random)
        sequences[f"utr{number}"] = text
    rows, clusters = run(sequences)
    assert [row["cluster"] for row in rows.values()] == ["1"] * 5
    assert [cluster.members for cluster in clusters] == [list(sequences)] * 2
    for number, name in enumerate(sequences):
        found = sorted(cluster.parts[number] for cluster in clusters)
        assert min(map(overlap, found, true[name])) > 0.7
    whole, features, graph, first = tmp_path / "out", tmp_path / "features", tmp_path / "graph", tmp_path / "first"
    ncclust("encode-structures", whole / "folded.sto", "--out", features)
    ncclust("neighbours", features, "--out", graph)
    ncclust("cluster", graph, "--out", first)
    outputs = "--out", tmp_path / "clusters.tsv", "--alignments-dir", tmp_path / "alignments"
    ncclust("refine", first, graph, whole / "folded.sto", *outputs)
    for name in ("clusters.tsv", "alignments/cluster_1.sto", "alignments/cluster_2.sto"):
        assert (tmp_path / name).read_text() == (whole / name).read_text()
    ncclust("report", whole, "--out", tmp_path / "report.html")


def test_a_long_random_sequence_has_no_motif(run):
    rows, clusters = run({"long": noise(3000, np.random.default_rng(5))})
    assert (len(rows), clusters) == (1, [])


def test_the_alignment_with_orthologs_keeps_their_insertions(ncclust, tmp_path):
    random = np.random.default_rng(6)
    family = new_family(CLOVERLEAF, random)
    items = []
    for number in range(4):
        rows = paralog(family, f"gene{number}", 4, 0.1, 0.3, random).rows
        inserted = np.frombuffer(b"--AC" + b"-" * 4, np.uint8).reshape(4, 2)
        items.append(Alignment(f"gene{number}", tuple("wxyz"), np.hstack([rows[:, :33], inserted, rows[:, 33:]])))
    write_stockholm(tmp_path / "in.sto", items)
    ncclust("rnascclust", tmp_path / "in.sto", "--out", tmp_path / "out", "--drawn-clusters", 0)
    path = tmp_path / "out" / "alignments_with_orthologs" / "cluster_1.sto"
    (record,) = parse_stockholm(path, numbered_lines(path))
    written = {name: row.tobytes().decode() for name, row in zip(record.names, record.letters(), strict=True)}
    assert len(written) == 16
    for item in items:
        for row, name in enumerate((item.id, *(f"{item.id}|{species}" for species in "xyz"))):
            assert written[name].replace("-", "") == item.text(row).replace("-", "")


def test_unrelated_sequences_are_not_merged_into_clusters(run):
    random = np.random.default_rng(7)
    rows, _ = run({f"r{number}": noise(random.integers(80, 200), random) for number in range(100)})
    assert sum(bool(row["cluster"]) for row in rows.values()) <= 4


@pytest.fixture(scope="module")
def flanked(ncclust, test_data, tmp_path_factory):
    """A run on three families of the examples, each member far into a long random sequence."""
    folder, random = tmp_path_factory.mktemp("flanked"), np.random.default_rng(8)
    records = [record.split("\n", 1) for record in (test_data / "sequences.fasta").read_text().split(">")[1:19]]
    texts = (
        f">{name.split()[0]}\n{noise(440, random)}{''.join(gene.split())}{noise(150, random)}\n"
        for name, gene in records
    )
    (folder / "in.fa").write_text("".join(texts))
    ncclust("rnascclust", folder / "in.fa", "--out", folder / "run", "--archive", folder / "zip", "--drawn-clusters", 0)
    return folder


def test_refining_a_run_gives_its_own_results_and_models(flanked, ncclust, tmp_path):
    files = {"--out": "clusters.tsv", "--summary": "cluster_summary.tsv", "--items": "items.tsv"}
    options = [word for flag, name in files.items() for word in (flag, tmp_path / name)]
    ncclust(
        "refine",
        flanked / "zip",
        *options,
        "--alignments-dir",
        tmp_path / "alignments",
        "--models-dir",
        tmp_path / "cm",
    )
    alignments = [f"alignments/{path.name}" for path in (flanked / "run" / "alignments").iterdir()]
    for name in (*files.values(), *alignments):
        assert (tmp_path / name).read_text() == (flanked / "run" / name).read_text()
    assert len(list((tmp_path / "cm").iterdir())) == len(alignments) >= 3


@pytest.mark.parametrize("columns", [("id", "cluster", "confidence", "subcluster", "motifs"), ("id", "cluster")])
def test_a_final_table_or_ones_own_is_aligned_at_the_motifs(flanked, ncclust, table, tmp_path, columns):
    run, rows = flanked / "run", table(flanked / "run" / "clusters.tsv")
    assert any(row["cluster"] and not row["subcluster"] for row in rows)  # recruited in the rounds
    rows[1].update(cluster="", confidence="", subcluster="")
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    (tmp_path / "given").write_text("".join("\t".join(line) + "\n" for line in lines))
    keeping = () if "subcluster" in columns else ("--rounds", 0)
    ncclust("refine", tmp_path / "given", run, "--out", tmp_path / "out", "--stockholm", tmp_path / "sto", *keeping)
    for name in columns[:4]:
        assert [row[name] for row in table(tmp_path / "out")] == [row[name] for row in rows]
    aligned = read_aligned_clusters([tmp_path / "sto"])
    parts = (part for cluster in aligned for part in zip(cluster.members, cluster.parts, strict=True))
    astray = {name for name, part in parts if overlap(part, (440, 512)) < 0.75}
    # Without the column of motifs only links tell the window, and a recruited member may have none.
    assert astray <= {row["id"] for row in rows if row["confidence"] == "0" and "motifs" not in columns}
    assert sum(len(cluster.members) for cluster in aligned) == sum(bool(row["cluster"]) for row in rows)


def test_min_size_holds_for_a_run(flanked, ncclust, table, tmp_path):
    ncclust("refine", flanked / "run", "--min-size", 7, "--out", tmp_path / "out")
    assert not any(row["cluster"] or row["subcluster"] for row in table(tmp_path / "out"))


def test_damaged_motifs_are_refused(flanked, refusal, tmp_path):
    (tmp_path / "given").write_text((flanked / "run" / "clusters.tsv").read_text().replace("|", "/"))
    assert "restore or empty" in refusal("refine", tmp_path / "given", flanked / "run", "--out", tmp_path / "out")


def test_the_linkages_options_reach_every_window_in_stages_too(flanked, ncclust, table, tmp_path):
    for name, option in (("tight", ("--tightness", 0.8)), ("none", ("--link-evalue", 1e-100))):
        whole, first, final = tmp_path / name, tmp_path / f"{name}-first", tmp_path / f"{name}-final"
        ncclust("rnascclust", flanked / "in.fa", *option, "--rounds", 1, "--out", whole, "--drawn-clusters", 0)
        ncclust("cluster", flanked / "run", *option, "--out", first)
        ncclust("refine", first, flanked / "run", "--rounds", 1, "--out", final)
        assert table(final) == table(whole / "clusters.tsv") != table(flanked / "run" / "clusters.tsv")
    assert not any(row["subcluster"] for row in table(final))


def test_a_family_stays_whole_when_its_copies_fill_the_neighbour_lists(run):
    random = np.random.default_rng(5)
    family, unrelated = new_family(THREE_WAY, random), new_family(CLOVERLEAF, random)
    roots = [(family, evolve(family, family.ancestor, 0.12, random)) for _ in range(3)] + [
        (unrelated, unrelated.ancestor)
    ]
    rows, _ = run(
        {
            f"clade{clade}_{copy}": alignment_of("", evolve(kind, root, 0.01, random)[None]).sequence
            for clade, (kind, root) in enumerate(roots)
            for copy in range(70)
        }
    )
    found = [{rows[f"clade{clade}_{copy}"]["cluster"] for copy in range(70)} for clade in range(4)]
    assert found == [{"1"}, {"1"}, {"1"}, {"2"}]
    assert len({rows[f"clade{clade}_0"]["subcluster"] for clade in range(4)}) == 4
