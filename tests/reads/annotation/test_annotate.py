import gzip

import pytest

from ncclust.reads.io.locus_table import read_loci, write_loci
from ncclust.reads.loci.dominant_reads import untemplated_tail


@pytest.fixture
def annotate(ncclust, tsv, table, tmp_path):
    """The table of loci for these tags."""

    def run(tags, *options):
        ncclust("blocks", tsv("tags", *tags), "--out", tmp_path / "groups")
        ncclust("annotate", tmp_path / "groups", "--out", tmp_path / "loci", *options)
        return table(tmp_path / "loci")

    return run


def gff(feature, attributes, source=".", start=101, end=180):
    return "chr1", source, feature, start, end, ".", "+", ".", attributes


def bed(name, score=0, *more):
    return "chr1", 100, 180, name, score, "+", *more


ARM = ["chr1 110 132 t 60 +"]
STYLES = [
    ([bed("7:snoRNA_CD-box:U14")], "U14", "snoRNA_CD"),
    ([bed("7:7SK:RN7SK")], "RN7SK", "7SK"),
    ([bed("p1", "piRNA")], "p1", "piRNA"),
    ([bed("tRNA-Ala-AGC-1-1", 1000)], "tRNA-Ala-AGC-1-1", "tRNA"),
    ([bed("hsa-let-7a-1", ".")], "hsa-let-7a-1", "miRNA"),
    ([bed("URS01_9606", 0, 100, 180, "63,125,151", 1, 80, 0, ".", "Y_RNA", "ENA")], "URS01_9606", "Y_RNA"),
    ([("#chrom",), ("track name=genes",), ("chr1", 100, 180)], "chr1:100-180", "other"),
    ([gff("miRNA_primary_transcript", "ID=MI1;Alias=MI1;Name=hsa-mir-21")], "hsa-mir-21", "miRNA"),
    ([gff("transcript", "Name=URS02_9606;type=pre_miRNA;ID=URS02.0")], "URS02_9606", "miRNA"),
    ([gff("gene", 'gene_id "G"; gene_type "snoRNA"; gene_name "SNORA73B"; level 3;')], "SNORA73B", "snoRNA_HACA"),
    ([gff("gene", 'gene_id "G"; gene_type "snoRNA"; gene_name "SCARNA4";')], "SCARNA4", "other"),
    ([gff("gene", 'gene_id "G"; gene_biotype "snoRNA";')], "G", "snoRNA"),
    ([gff("gene", 'gene_id "G"; gene_name "Y_RNA"; gene_biotype "misc_RNA";')], "Y_RNA", "Y_RNA"),
    ([gff("exon", 'gene_id "G"; gene_name "RNU6-1";', "snRNA")], "RNU6-1", "snRNA"),
    ([gff("tRNA", 'gene_id "7"; gene_type "Ala_tRNA";')], "7", "tRNA"),
    ([gff("gene", 'gene_id "G"; gene_name "MT-RNR1"; gene_biotype "Mt_rRNA";', end=1100)], "MT-RNR1", "rRNA"),
    ([gff("gene", 'gene_id "G"; gene_name "MIR17HG"; gene_type "lncRNA";')], "MIR17HG", "other"),
    ([gff("gene", "ID=g;Name=a%3Bb;class=vault")], "a;b", "vault"),
    (
        [
            gff("chromosome", "ID=chromosome:1", start=1, end=9000),
            gff("ncRNA_gene", "ID=gene:G;biotype=snoRNA;description=small nucleolar RNA%2C C/D box 1;gene_id=G"),
            gff("snoRNA", "ID=transcript:T;Parent=gene:G;Name=G-201;biotype=snoRNA"),
            gff("exon", "Parent=transcript:T;Name=E"),
        ],
        "G",
        "snoRNA_CD",
    ),
]


@pytest.mark.parametrize(("rows", "name", "kind"), STYLES)
def test_a_fragment_takes_its_genes_class_in_every_style(rows, name, kind, annotate, tsv):
    (locus,) = annotate(ARM, "--annotation", tsv("genes", *rows))
    assert (locus["annotation"], locus["class"]) == (name, kind)


def test_a_host_gene_labels_only_its_exons_and_yields_to_an_ncrna(annotate, tsv):
    host = [gff("gene", "ID=g;Name=HOST;biotype=protein_coding", end=9000), gff("exon", "Parent=g", end=400)]
    tags = [*ARM, "chr1 300 322 t 60 +", "chr1 5000 5022 t 60 +"]
    loci = annotate(tags, "--annotation", tsv("host", *host), "--annotation", tsv("small", bed("mir-1")))
    assert [(locus["annotation"], locus["class"]) for locus in loci] == [
        ("mir-1", "miRNA"),
        ("HOST", "other"),
        ("", ""),
    ]


def test_strand_and_overlap(annotate, tsv):
    genes = tsv("genes", "c 0 80 a miRNA +", "c 500 580 b miRNA +", "c 900 980 c miRNA +", "c 1300 1380 d miRNA +")
    strays = "c 1300 1322 t 60 +", "c 1360 1390 t 1 +", "c 1420 1450 t 1 +"
    loci = annotate(["c 0 22 t 60 +", "c 975 997 t 60 +", *strays, "c 510 532 t 60 -"], "--annotation", genes)
    assert [locus["annotation"] for locus in loci] == ["a", "", "d", ""]


@pytest.mark.parametrize(("ours", "theirs"), [("1", "chr1"), ("chr1", "Chr1"), ("chrM", "MT"), ("Pt", "ChrC")])
def test_contig_spellings(ours, theirs, annotate, tsv):
    (locus,) = annotate([f"{ours} 0 22 t 60 +"], "--annotation", tsv("genes", f"{theirs} 0 80 g tRNA +"))
    assert (locus["chrom"], locus["class"]) == (ours, "tRNA")


def test_refusals(annotate, tsv, refusal, tmp_path):
    annotate(ARM)
    words = "annotate", tmp_path / "groups", "--out", tmp_path / "out", "--annotation"
    assert "it has NC_000001.11, but the reads lie on chr1" in refusal(*words, tsv("g", "NC_000001.11 0 80 g tRNA +"))
    assert "line 2" in refusal(*words, tsv("g", bed("a"), "chr1 9 x"))
    assert "no genes" in refusal(*words, tsv("g", "##gff-version 3"))
    assert "--reverse-stranded" in refusal(*words, tsv("g", "chr1 100 180 g tRNA -"))
    assert annotate(ARM, "--annotation", tmp_path / "g", "--allow-antisense")[0]["class"] == ""


def test_the_reject_list_spares_known_ncrnas(annotate, tsv, table, tmp_path):
    tags = [*ARM, "chr1 400 422 t 60 -", "chr1 900 922 t 60 +"]
    outputs = "--dropped", tmp_path / "dropped", "--groups-out", tmp_path / "kept"
    loci = annotate(tags, "--annotation", tsv("g", bed("mir-1")), "--reject", tsv("r", "1 0 401 x 0 +"), *outputs)
    assert [locus["id"] for locus in loci] == ["locus_1", "locus_2"]
    assert table(tmp_path / "dropped") == [{"id": "locus_3", "reason": "overlaps the reject list"}]
    assert (tmp_path / "kept").read_text().count(">") == 2


def test_copies_share_at_least_half_of_their_reads(annotate):
    shared = [f"c {start} {start + 20} AAAA|180|3 60 +" for start in (0, 200, 400)]
    slightly = [f"c {start} {start + 21} CCCC|20|2 10 +" for start in (0, 600)]
    loci = annotate([*shared, *slightly, "c 400 420 GGGG|900|1 900 +", "c 600 620 TTTT|70|1 70 +"])
    assert [(locus["copies"], locus["copy_group"]) for locus in loci] == [("3", "locus_1")] * 3 + [("1", "locus_4")]


TEMPLATE = "GATTCGGCATCGTAGCGGACGAGACGGACG"


@pytest.mark.parametrize(
    ("read", "tail"),
    [
        (TEMPLATE[:22], ""),
        (TEMPLATE[:22] + "CCA", "CCA"),
        (TEMPLATE[:22] + "TAT", "TAT"),
        ("CC" + TEMPLATE[:22] + "TT", "TT"),
        (TEMPLATE[:14] + "T" + TEMPLATE[15:22], ""),
        ("A" * 22, ""),
    ],
)
def test_untemplated_tails(read, tail):
    assert untemplated_tail(read, TEMPLATE) == tail


def test_dominant_read_tail_and_sequence_on_both_strands(annotate, ncclust, table, tsv, tmp_path):
    mirrored, read = TEMPLATE[::-1].translate(str.maketrans("ACGT", "TGCA")), TEMPLATE[2:22] + "TT"
    text = f"\ufeff>1 plus\r\n{TEMPLATE[:9].lower()}\r\n\r\n{TEMPLATE[9:].replace('T', 'U')}\r\n>2\n{mirrored}"
    (genome := tmp_path / "genome").write_bytes(gzip.compress(text.encode()))
    tags = [f"chr1 2 22 {read} 60 +", "chr1 3 22 ACGT 20 +", f"chr2 8 28 {read} 60 -", "chr3 0 20 ACGT 60 +"]
    loci = annotate(tags, "--genome", genome)
    found = [(locus["dominant_read"], locus["dominant_share"], locus["tail"]) for locus in loci]
    assert found == [(read, "0.75", "TT"), (read, "1", "TT"), ("ACGT", "1", "")]

    words = "sequences", tmp_path / "loci", "--genome", genome, "--out", tmp_path / "fasta"
    ncclust(*words, "--flank", 5, "--dropped", tmp_path / "dropped")
    fasta = f">locus_1 chr1:2-22(+)\n{TEMPLATE[:27]}\n>locus_2 chr2:8-28(-)\n{TEMPLATE[:27]}\n"
    assert (tmp_path / "fasta").read_text() == fasta
    assert table(tmp_path / "dropped") == [{"id": "locus_3", "reason": "not in the genome"}]
    ncclust(*words, "--clusters", tsv("clusters", "id cluster", "locus_1 ", "locus_2 1"))
    assert (tmp_path / "fasta").read_text() == f">locus_2 chr2:8-28(-)\n{TEMPLATE[2:22]}\n"


def test_the_table_round_trips_and_guards_formulas(annotate, tsv, tmp_path):
    (locus,) = annotate(["chr1 110 132 t 12345678.4 +"], "--annotation", tsv("genes", bed("=cmd()", "miRNA")))
    assert (locus["annotation"], locus["reads"]) == ("'=cmd()", "12345678")
    write_loci(tmp_path / "again", read_loci(tmp_path / "loci"))
    assert (tmp_path / "again").read_text() == (tmp_path / "loci").read_text()


def test_a_bed12_host_labels_only_its_exons_and_a_trna_stays_whole(annotate, tsv):
    genes = "c 100 5000 HOST 0 + 100 5000 0 2 50,50, 0,4850,", "c 7000 7100 tRNA-Tyr 0 + 7000 7100 0 2 30,30 0,70"
    tags = [f"c {start} {start + 22} t 60 +" for start in (110, 900, 4960, 7040)]
    assert [locus["class"] for locus in annotate(tags, "--annotation", tsv("g", *genes))] == [
        "other",
        "",
        "other",
        "tRNA",
    ]


def test_options_may_come_before_the_input(annotate, ncclust, table, tsv, tmp_path):
    annotate(ARM)
    options = "--annotation", tsv("g", bed("mir-1")), "--reject", tsv("r", "chr1 0 9")
    ncclust("annotate", *options, tmp_path / "groups", "--out", tmp_path / "out")
    assert table(tmp_path / "out")[0]["class"] == "miRNA"


def test_features_that_are_no_small_rnas_name_no_class(ncclust, table, tsv, tmp_path):
    ncclust("blocks", tsv("tags", "c 100 122 a 90 +", "c 900 922 b 90 +"), "--out", tmp_path / "groups")
    gff = tsv("gff", "c RefSeq region 1 9000 . + . ID=c", "c RefSeq gene 5000 6000 . + . ID=far")
    regulatory = tsv("more", "c RefSeqFE silencer 80 200 . . . ID=s", "c RefSeq gene 5000 6000 . + . ID=far")
    genes = "--annotation", regulatory, "--annotation", tsv("bed", "c 800 8000 TRNAU1AP 0 +")
    ncclust("annotate", tmp_path / "groups", *genes, "--reject", gff, "--out", tmp_path / "loci")
    assert [row["class"] for row in table(tmp_path / "loci")] == ["", "other"]


def test_another_assembly_stops_and_a_sparse_annotation_does_not(annotate, tsv, refusal, tmp_path):
    tags = [f"chr1 {start} {start + 22} t{start} 60 +" for start in range(0, 700_000, 7000)]

    def mirnas(shift):
        return tsv(
            "genes", *(f"chr1 {at + shift} {at + shift + 80} m{at} miRNA +" for at in range(0, 2_000_000, 70_000))
        )

    assert sum(locus["class"] == "miRNA" for locus in annotate(tags, "--annotation", mirnas(0))) == 10
    words = "annotate", tmp_path / "groups", "--out", tmp_path / "out", "--annotation", mirnas(3000)
    assert "only 0 of the 100 strongest loci" in refusal(*words)
    assert not any(locus["class"] for locus in annotate(tags, "--annotation", mirnas(3000), "--allow-unmatched"))


def test_a_library_of_sirnas_alone_matches_by_its_regions(annotate, tsv):
    tags = [f"chr1 {start} {start + 21} t{start} 60 +" for start in range(0, 140_000, 7000)]
    mirnas = (f"chr1 {at} {at + 80} m{at} miRNA +" for at in range(500_000, 600_000, 5000))
    genes = tsv("genes", "chr1 0 150000 roo siRNA +", *mirnas)
    assert {locus["class"] for locus in annotate(tags, "--annotation", genes)} == {"siRNA"}


def test_genes_of_one_class_that_hold_the_reads_together_label_the_locus(annotate, tsv):
    tags = ["chr1 150 172 a 60 +", "chr1 200 222 b 60 +"]
    first, mature = bed("mir-1", "miRNA"), ("chr1", 150, 172, "miR-1-3p", "miRNA", "+")

    def label(*genes):
        (row,) = annotate(tags, "--annotation", tsv("genes", *genes))
        return [row[name] for name in ("annotation", "class", "gene_start", "gene_end")]

    assert label(first, mature, ("chr1", 190, 270, "mir-2", "miRNA", "+")) == ["mir-1, mir-2", "miRNA", "100", "270"]
    assert label(first, mature) == label(first, ("chr1", 190, 270, "t", "tRNA", "+")) == [""] * 4
