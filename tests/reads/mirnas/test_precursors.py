from collections import Counter
from functools import cache

import numpy as np
import pytest

from ncclust.reads.io import genome as genome_file
from ncclust.reads.mirnas import duplex
from simulator.guides import hairpin, random_dna, reverse_complement, write_library


def slow_energy(one, other):
    """By recursion over the same moves: the best duplex that ends with a pair, or in a loop, at i and j."""

    def pair(i, j):
        return duplex.PAIR_TYPE[one[i], other[j]] if i >= 0 and j < len(other) else -1

    @cache
    def paired(i, j):
        if pair(i, j) < 0:
            return np.inf
        stack = duplex.STACKING[pair(i - 1, j + 1), duplex.PAIR_TYPE[other[j], one[i]]]
        bulges = [paired(i - 1, j + 2 + n) + duplex.BULGE + n * duplex.BULGE_STEP for n in range(duplex.WIDEST_BULGE)]
        return min(0, looped(i - 1, j + 1), paired(i - 1, j + 1) + stack, *bulges)

    @cache
    def looped(i, j):
        if i < 0 or j >= len(other):
            return np.inf
        return min(
            paired(i - 1, j + 1) + duplex.MISMATCH,
            paired(i - 1, j) + duplex.BULGE,
            looped(i - 1, j + 1) + duplex.LOOP_STEP,
            looped(i - 1, j) + duplex.ASYMMETRY,
            looped(i - 1, j + 2) + duplex.ASYMMETRY + duplex.LOOP_STEP,
        )

    return min(0, *(paired(i, j) for i in range(len(one)) for j in range(len(other))))


def test_the_duplex_kernel_agrees_with_a_recursion():
    random = np.random.default_rng(1)
    for _ in range(30):
        codes = random.choice(5, 60, p=[0.24] * 4 + [0.04]).astype(np.uint8)
        assert duplex.best_duplex(codes, 0, 20, 25, 60)[duplex.ENERGY] == slow_energy(codes[:20], codes[25:])


def test_a_perfect_duplex_has_viennas_stacking_energy():
    import RNA

    arm = "GC" + random_dna(18, np.random.default_rng(1)) + "GC"
    codes = duplex.codes_of(arm + "AAAA" + reverse_complement(arm))
    energy, pairs, first, last = duplex.best_duplex(codes, 0, 22, 26, 48)
    assert (pairs, first, last) == (22, 47, 47) and energy == duplex.perfect_energy(codes, 0, 22) + 1
    initiation = 4.1
    assert energy / 10 + initiation == pytest.approx(RNA.duplexfold(arm, reverse_complement(arm)).energy, abs=0.01)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Hairpins on both strands, by contig: short, long, without a star, and a stack without a hairpin."""
    folder, random = tmp_path_factory.mktemp("hairpins"), np.random.default_rng(1)
    contigs, reads, truth = {}, Counter(), {}
    for name, loop, stars in (("short", 14, 20), ("long", 120, 20), ("long-deep", 90, 200), ("starless", 14, 0)):
        for strand in "+-":
            bases, mature, star = hairpin(loop, random)
            truth[name + strand] = bases[slice(*mature)], bases[slice(*star)]
            contigs[name + strand] = bases if strand == "+" else reverse_complement(bases)
            for (start, end), count in ((mature, 900), ((mature[0], mature[1] + 1), 60), (star, stars)):
                span = (start, end) if strand == "+" else (len(bases) - end, len(bases) - start)
                reads[name + strand, *span, strand] = count
    contigs["flat"] = "AAC" * 33 + truth["short+"][0] + "AAC" * 33
    reads["flat", 99, 120, "+"], reads["flat", 99, 121, "+"] = 900, 60
    write_library(folder, contigs, +reads)
    return folder, contigs, truth


@pytest.fixture(scope="module")
def result(ncclust, library):
    folder, records, reads = library[0], genome_file._records, []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(genome_file, "_records", lambda path: reads.append(path) or records(path))
        options = "--genome", folder / "genome.fa", "--drawn-clusters", 0, "--threads", 1
        ncclust("blockclust", folder / "tags.bed", *options, "--out", folder / "out")
    assert len(reads) == 1, "the genome is read once"
    return folder / "out"


def test_structure_changes_the_call_and_a_hairpin_is_one_locus(result, library, table):
    loci = table(result / "loci.tsv")
    assert sorted(row["chrom"] for row in loci) == sorted(library[1])
    assert [row["chrom"] for row in loci if row["prediction"] != "miRNA"] == ["flat"]


def test_without_joining_the_arms_are_blockbusters_loci(ncclust, library, tmp_path):
    folder, contigs, _ = library
    ncclust("blocks", folder / "tags.bed", "--out", tmp_path / "plain")
    ncclust(
        "blocks", folder / "tags.bed", "--genome", folder / "genome.fa", "--max-hairpin", 0, "--out", tmp_path / "off"
    )
    assert (tmp_path / "plain").read_text() == (tmp_path / "off").read_text()
    assert (tmp_path / "plain").read_text().count(">") == len(contigs) + 2


def test_each_call_has_its_precursor_mature_and_star(result, library, table):
    _, contigs, truth = library

    def bases(row, prefix=""):
        letters = contigs[row["chrom"]][int(row[f"{prefix}start"]) : int(row[f"{prefix}end"])]
        return letters if row["strand"] == "+" else reverse_complement(letters)

    rows = table(result / "mirnas.tsv")
    assert len(rows) == len(truth)
    for row in rows:
        assert (row["mature"], row["star"]) == (bases(row, "mature_"), bases(row, "star_")) == truth[row["chrom"]]
        assert row["precursor"] == bases(row) and len(row["structure"]) == len(row["precursor"])
        assert float(row["energy"]) < -30 and (row["arm"], row["mature_reads"], row["unpaired"]) == ("5p", "960", "1")
        verdict = [row[name] for name in ("mature_overhang", "star_overhang", "meets_criteria", "failed_criteria")]
        assert verdict == (
            ["", "", "no", "star not sequenced"] if "starless" in row["chrom"] else ["2", "2", "yes", ""]
        )
    for name, column in (("precursors.fa", "precursor"), ("matures.fa", "mature")):
        assert (result / name).read_text().splitlines()[1::2] == [row[column] for row in rows]


def test_a_call_without_a_hairpin_or_a_genome_says_so(ncclust, refusal, result, library, table, tmp_path):
    genome, text = library[0] / "genome.fa", (result / "loci.tsv").read_text()
    called = {row["chrom"]: row["prediction"] for row in table(result / "loci.tsv")}
    (tmp_path / "loci").write_text(text.replace(f"\t{called['flat']}\t", "\tmiRNA\t"))
    (tmp_path / "genome").write_text(genome.read_text().replace(">short+", ">other"))
    ncclust("mirnas", result, "--loci", tmp_path / "loci", "--genome", tmp_path / "genome", "--out", tmp_path / "out")
    failed = {row["chrom"]: row["failed_criteria"] for row in table(tmp_path / "out")}
    assert (failed["flat"], failed["short+"]) == ("no hairpin", "not in the genome")
    ncclust("annotate", result / "blocks.txt", "--out", tmp_path / "plain")
    options = "--loci", tmp_path / "plain", "--genome", genome, "--out", tmp_path / "none"
    assert "no predictions" in refusal("mirnas", result / "blocks.txt", *options)


def test_the_next_mirna_of_a_cluster_is_not_taken_for_the_star(ncclust, table, tmp_path):
    random = np.random.default_rng(2)
    bases, mature, star = hairpin(14, random)
    # The neighbour's read could pair with the mature read, but less well than the true star does.
    rival = reverse_complement(bases[mature[0] + 2 : mature[1] - 2])
    bases = bases[:55] + "AA" + rival + "AA" + bases[76:]
    reads = Counter({("c", *mature, "+"): 900, ("c", *star, "+"): 20, ("c", 55, 76, "+"): 700})
    write_library(tmp_path, {"c": bases}, reads)
    blocks, loci, out = tmp_path / "blocks.txt", tmp_path / "loci.tsv", tmp_path / "mirnas.tsv"
    ncclust("blocks", tmp_path / "tags.bed", "--out", blocks)
    loci.write_text(f"id\tchrom\tstart\tend\tstrand\tprediction\tprobability\nlocus_1\tc\t55\t{star[1]}\t+\tmiRNA\t1\n")
    ncclust("mirnas", blocks, "--loci", loci, "--genome", tmp_path / "genome.fa", "--out", out)
    (row,) = table(out)
    assert (row["start"], row["star"], row["failed_criteria"]) == ("101", bases[slice(*star)], "")
