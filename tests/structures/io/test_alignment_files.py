import gzip
import random

import pytest

from ncclust.structures.folding.folded_file import format_folded
from ncclust.structures.io.loading import InputSettings, load_alignments
from ncclust.support.intervals import Interval
from ncclust.support.ledger import Ledger

ROWS = {
    "human.chr1": "--GGGCGCAAGCUUCGGCUUGCGCCCAU",
    "mouse.chr2": "AAGGGUGCA-GCUUCGGCUUGCACCCAR",
    "yeast.chr3": "-AGGACGCAAGCGAAAGCUUGCGUCC--",
}
SEQUENCE = ROWS["human.chr1"].replace("-", "")


def lines(rows=ROWS, part=slice(None), spell=str):
    return "".join(f"{name}  {spell(row[part])}\n" for name, row in rows.items())


def stockholm(body=None, head=""):
    return f"# STOCKHOLM 1.0\n{head}{lines() if body is None else body}//\n"


def maf_block(rows=ROWS, start=100, strand="+"):
    sizes = {name: len(row.replace("-", "")) for name, row in rows.items()}
    return "a score=1\n" + "".join(f"s {n} {start} {sizes[n]} {strand} 1000 {row}\n" for n, row in rows.items()) + "\n"


def texts(alignment):
    return {name: alignment.text(row) for row, name in enumerate(alignment.names)}


FIRST, SECOND = slice(12), slice(12, None)
SAME_ALIGNMENT = {
    "gzip": gzip.compress(stockholm().encode()),
    "windows": "\ufeff" + stockholm().replace("\n", "\r\n"),
    "blank lines, no final newline": "\n\n" + stockholm().replace("\n", "\n\n").rstrip(),
    "interleaved": stockholm(lines(part=FIRST) + "\n" + lines(part=SECOND)),
    "lower-case DNA": stockholm(lines(spell=lambda row: row.replace("U", "T").lower())),
    **{f"{gap} gaps": stockholm(lines(spell=lambda row, gap=gap: row.replace("-", gap))) for gap in ".~_"},
    "empty columns and rows": stockholm(lines({**ROWS, "none": "-" * 28}, spell=lambda row: f".{row}.")),
    "latin-1": stockholm(head="#=GF AU Müller\n").encode("latin-1"),
    "pseudoknots": stockholm(lines() + "#=GC SS_cons <<AA>>aa\n#=GC SS_cons_2 ..\n#=GR human.chr1 SS ..\n"),
    "clustal": f"CLUSTAL W (1.83)\n\n{lines(part=FIRST)}     ** *.:\n\n{lines(part=SECOND)}",
    "clustal with counts": "MUSCLE (3.8) multiple sequence alignment\n" + lines(spell=lambda row: f"{row} 26"),
    "fasta": "".join(f">{name} a gene\n{row[FIRST]}\n{row[SECOND]}\n" for name, row in ROWS.items()),
}


@pytest.mark.parametrize("content", SAME_ALIGNMENT.values(), ids=SAME_ALIGNMENT)
def test_every_spelling_gives_the_same_result(fold, saved, content):
    (clean,), (item,) = fold(saved(stockholm(), "gène 1.sto")), fold(saved(content, "gène 1"))
    assert (item.alignment.id, texts(item.alignment)) == ("gène 1", ROWS)
    assert format_folded(item) == format_folded(clean)


def test_ids_come_from_the_record_or_the_file(fold, saved, tmp_path, dropped):
    saved(stockholm(head="#=GF ID =my gene\n").rstrip() + stockholm(), "in/b.sto")
    saved(gzip.compress(stockholm().encode()), "in/a.stk.gz")
    saved(stockholm(), "in/c.sto"), saved(SAME_ALIGNMENT["fasta"], "in/c.fa"), saved("notes\n", "in/README")
    saved(b"\0", "in/.DS_Store")
    assert [item.alignment.id for item in fold(tmp_path / "in")] == ["a", "=my gene", "b_2", "c.fa", "c.sto"]
    assert list(dropped()) == ["README"]
    named = fold(tmp_path / "in/c.sto", tmp_path / "in/b.sto", "--name=-x.sto", "--name", "two\twords")
    assert [item.alignment.id for item in named] == ["-x.sto", "=my gene", "two words_2"]


def test_maf_coordinates_reference_and_dropped_blocks(fold, saved, dropped):
    others = "i yeast.chr3 N 0 C 0\nq yeast.chr3 999\ne fly.2L 1 5 + 90 I\n"
    blocks = [
        maf_block(strand="-") + others,
        maf_block({"human.chr1": SEQUENCE}, 300),
        maf_block({"mouse.chr2": "ACGU"}, 500),
    ]
    (item,) = fold(saved("track name=x\n##maf version=1\n" + "".join(blocks)), "--reference", "mouse")
    assert (item.alignment.id, item.alignment.interval) == ("mouse.chr2:873-900(-)", Interval("chr2", 873, 900, "-"))
    assert item.alignment.names == ("mouse.chr2", "human.chr1", "yeast.chr3")
    assert "no row of the reference" in dropped()["human.chr1:300-326(+)"]
    assert "too short" in dropped()["mouse.chr2:500-504(+)"]


def test_single_sequences_keep_their_ids_and_coordinates(fold, saved, dropped):
    text = f">a chrM:5-31(-)\n{SEQUENCE}\n(((...))) (-1.20)\n>b\n{SEQUENCE.lower()}\n>empty\n>masked\n{'N' * 30}\n"
    first, second = fold(saved(text), "--single-sequences")
    assert (first.alignment.interval, second.alignment.id) == (Interval("chrM", 5, 31, "-"), "b")
    assert first.structure == second.structure == "((((((((((....)))))))))).."
    assert "too short" in dropped()["empty"] and "too ambiguous" in dropped()["masked"]
    (item,) = fold(saved(stockholm()), "--single-sequences", "--reference", "YEAST")
    assert texts(item.alignment) == {"yeast.chr3": ROWS["yeast.chr3"].replace("-", "")}


def test_deep_alignments_are_thinned_whatever_their_order(fold, saved):
    draw = random.Random(1)
    rows = [f"r{n} {''.join(draw.choices('ACGU', k=26))}\n" for n in range(20_000)]
    kept = []
    for order in (rows, rows[::-1]):
        (item,) = fold(saved(stockholm("".join([*order, f"hg38.chr1 {SEQUENCE}\n"]))), "--reference", "hg38")
        kept.append(item.alignment.names)
    assert kept[0][0] == kept[1][0] == "hg38.chr1"
    assert len(kept[0]) == 50 and set(kept[0]) == set(kept[1])


def test_an_oversized_record_costs_only_itself(saved):
    ledger, path = Ledger(), saved(f">long\n{'ACGU' * 600}\n>fine\n{SEQUENCE}\n")
    assert [item.id for item in load_alignments([path], InputSettings(method="published"), ledger)] == ["fine"]
    assert len(load_alignments([path], InputSettings(), Ledger())) == 2
    reason = "over the limit of 2,000 columns; cut it with --window"
    assert ledger.summary()["alignments"] == {"read": 2, "used": 1, "dropped": 1, "dropped_by_reason": {reason: 1}}


@pytest.mark.parametrize("strand", "+-")
def test_windows_lie_where_their_coordinates_say(fold, saved, strand):
    genome = "".join(random.Random(2).choices("ACGU", k=1000))
    strands = {"+": genome, "-": genome[::-1].translate(str.maketrans("ACGU", "UGCA"))}
    gene = strands[strand][100:190]
    block = maf_block({"hg.chr1": f"{gene[:30]}--{gene[30:]}", "mm.chr1": "A" * 35 + "-" * 57}, strand=strand)
    found = [item.alignment for item in fold(saved(block), "--window", 40, "--both-strands")]
    assert [window.id.rpartition(":")[2] for window in found] == [
        f"{at}-{at + 40}({way})" for at in (0, 20, 40, 50) for way in "+-"
    ]
    assert [len(window.names) for window in found] == [2] * 4 + [1] * 4
    for window in found:
        _, start, end, way = window.interval
        assert window.sequence == (genome[start:end] if way == "+" else strands["-"][1000 - end : 1000 - start])


def test_shards_fold_as_the_whole_does(ncclust, fold, saved, tmp_path, test_data):
    deep = "".join(f"r{n} GGGAAACCC{n:07b}\n".replace("0", "A").replace("1", "G") for n in range(60))
    inputs = test_data / "alignments.maf", saved(stockholm(deep), "deep")
    options = "--max-rows", 55, "--min-length", 8, "--window", 60
    ncclust("split", *inputs, *options, "--shards", 4, "--out", tmp_path / "shards")
    shards = sorted((tmp_path / "shards").iterdir())
    assert len(shards) == 4
    sharded = [format_folded(item) for shard in shards for item in fold(shard)]
    assert sharded == [format_folded(item) for item in fold(*inputs, *options)]


def test_empty_input_is_an_empty_result(ncclust, fold, saved, tmp_path, dropped):
    ncclust("split", saved(""), "--shards", 3, "--out", tmp_path / "shards")
    assert fold(tmp_path / "shards" / "shard-0001.sto") == []
    assert dropped() == {"shard-0001": "the file holds no alignment or sequence"}


REFUSED = {
    "has 29 columns": stockholm(lines({**ROWS, "long": "A" * 29})),
    "--single-sequences": ">a\nAC-GU\n>b\nACG\n",
    "give each row its own name": stockholm(lines() + lines({"human.chr1": "A" * 28})),
    "the id 'x' is also that of": stockholm(head="#=GF ID x\n") * 2,
    "ID is empty": stockholm(head="#=GF ID\n"),
    "has no name": ">\nACGU\n",
    "looks like protein": ">p\nMEEPQSDPSVEPPLSQETFSDLWKLLPENN\n",
    "'7' in column 3": ">a\nAC7U\n",
    "FASTQ": "@read\nACGT\n+\nIIII\n",
    "cut short": stockholm()[:-10],
    "end each with //": stockholm()[:-3] + stockholm(),
    "its size says 26": maf_block()[:40],
    "outside its source": maf_block(start=990, strand="-"),
    "gzip data": gzip.compress(stockholm().encode())[:-12],
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_refusals_name_the_file_and_the_cause(refusal, saved, tmp_path, cause, content):
    message = refusal("fold", saved(content, "bad.txt"), "--out", tmp_path / "out.sto")
    assert "bad.txt" in message and cause in message
    assert not (tmp_path / "out.sto").exists()


@pytest.mark.parametrize("options", [("--window", 30, "--step", 31), ("--window", 10), ("--name", "a", "--name", "b")])
def test_options_that_would_lose_data_are_refused(refusal, saved, tmp_path, options):
    assert options[0] in refusal("fold", saved(stockholm()), "--out", tmp_path / "out.sto", *options, status=2)


@pytest.mark.parametrize(
    ("options", "cause"), [(("--reference", "cow"), "reference species cow"), (("--min-length", 40), "under 40 bases")]
)
def test_a_run_that_drops_every_record_fails_with_the_cause(refusal, saved, tmp_path, options, cause):
    assert cause in refusal("fold", saved(stockholm()), "--out", tmp_path / "out.sto", *options)


def test_limits_that_equal_the_defaults_apply_to_a_shard(ncclust, fold, saved, tmp_path):
    deep = "".join(f"r{n} {SEQUENCE}{n:07b}\n".replace("0", "A").replace("1", "G") for n in range(60))
    ncclust("split", saved(stockholm(deep)), "--max-rows", 60, "--out", tmp_path / "shards")
    assert len(fold(tmp_path / "shards", "--max-rows", 50)[0].alignment.rows) == 50


def test_only_the_results_of_an_earlier_run_are_skipped_and_that_is_listed(ncclust, fold, saved, tmp_path, dropped):
    earlier = saved(stockholm(), "in/a.sto")
    ncclust("rnascclust", earlier, "--out", tmp_path / "in/old")
    saved(stockholm(), "in/old/b.sto"), saved(stockholm(), "in/batch/c.sto"), saved("{}", "in/batch/run.json")
    assert [item.alignment.id for item in fold(tmp_path / "in")] == ["a", "c", "b"]
    assert "earlier run" in dropped()["old"] and "not an alignment" in dropped()["run.json"]


def test_ensembl_compara_blocks_are_read(fold, saved):
    (item,) = fold(saved(maf_block().replace("a score", "a# id: 1\n score")))
    assert texts(item.alignment) == ROWS


def test_mapped_reads_and_an_absent_species_are_told_what_to_give(refusal, test_data, tmp_path):
    error = refusal("rnascclust", test_data / "reads.bam", "--out", tmp_path)
    assert "this is BAM" in error and error.endswith("mapped reads belong to ncclust blockclust")
    error = refusal("rnascclust", test_data / "alignments.maf", "--reference", "hg38", "--out", tmp_path)
    assert "present, such as species1, species2" in error
