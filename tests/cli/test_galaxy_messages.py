"""In Galaxy, a job's messages start with its outcome and speak of the form's fields and the datasets' names."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from ncclust.cli.galaxy_messages import run_job
from ncclust.cli.main import main

TOOLS = Path(__file__).parents[2] / "tools"
GALAXYS_CUT = 255


@pytest.fixture
def job(tmp_path, monkeypatch, capfd):
    """Run a command as a wrapper does; a dataset is a tuple of field, name and file. Gives the status and messages."""
    monkeypatch.chdir(tmp_path)

    def linked(field, name, path):
        link = Path("inputs", field, "1", name)
        link.parent.mkdir(parents=True)
        link.symlink_to(path)
        return str(link)

    def run(*words):
        status = run_job(main, [linked(*word) if isinstance(word, tuple) else word for word in words], TOOLS)
        return status, capfd.readouterr().err

    return run


def test_the_field_the_dataset_and_the_remedy_come_first(job, library, test_data):
    name = "genes; <b>--reject</b> *2*"
    reads, genes = ("files", "liver", test_data / "reads.bam"), ("annotation", name, test_data / "annotation.gff3")
    status, said = job(
        "blockclust", reads, "--annotation", genes, "--reverse-stranded", "--out", ".", "--markdown", "m"
    )
    shown, message = said[:GALAXYS_CUT], said.splitlines()[0]
    assert status == 1
    assert shown.startswith(f"Known genes “{name}”: ")
    assert "switch on “Allow antisense reads” (under Matching loci to genes)" in shown
    assert "--" not in said.replace(name, "") and "inputs/" not in said

    page = MarkdownIt().render(Path("m").read_text())
    assert message.replace("<", "&lt;").replace(">", "&gt;") in page
    assert "genes; &lt;b&gt;--reject" in Path("report.html").read_text()


def test_a_choice_is_named_as_on_the_form(job, tmp_path):
    (tmp_path / "plain.bed").write_text("".join(f"chr1\t{n}\t{n + 22}\tread\t1\t+\n" for n in range(50)))
    status, said = job("tags", ("library", "liver", tmp_path / "plain.bed"), "--read-counts", "name", "--out", "t")
    assert status == 1
    assert said.startswith("Mapped reads “liver”: ")
    assert "“Read counts: From the name's last number”" in said


def test_an_empty_field_is_named(job):
    assert job("evaluate", "inputs/labels", "--out", "t") == (
        2,
        "Known labels: choose a dataset. This field is needed.\n",
    )


def test_a_good_job_starts_with_its_result(job, test_data):
    status, said = job("blocks", ("files", "liver", test_data / "reads.bam"), "--out", "blocks.txt")
    assert status == 0
    assert said.startswith("found ")
    assert "“A locus needs more reads than”" in said


def test_the_report_names_fields_and_the_files_name_flags(job, test_data):
    status, _ = job(
        "blockclust",
        ("files", "liver", test_data / "reads.bam"),
        "--out",
        "run",
        "--markdown",
        "m",
        "--drawn-clusters",
        "0",
    )
    assert status == 0
    for page in (Path("run/report.html").read_text(), Path("m").read_text().replace("\\", "")):
        assert "“A locus needs more reads than”" in page and "--min-cluster-height" not in page
    assert "--min-cluster-height" in Path("run/run.json").read_text()
