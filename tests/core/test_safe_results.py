import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from ncclust.formats.tables import read_table, write_table

NCCLUST = [sys.executable, "-m", "ncclust"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(ncclust, test_data, tmp_path):
    out = tmp_path / "out"
    ncclust("rnascclust", test_data / "alignments.sto", "--out", out, "--references", test_data / "seeds.sto")
    return out


def test_a_failed_write_leaves_the_earlier_result_as_it_was(earlier, test_data):
    before = contents(earlier)
    done = subprocess.run(
        [*NCCLUST, "rnascclust", test_data / "alignments.maf", "--out", earlier],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == "ncclust: error: File too large"
    assert contents(earlier) == before


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_nothing_that_looks_complete(earlier, test_data, tmp_path, stop):
    before = contents(earlier)
    os.mkfifo(tmp_path / "unread")  # the run blocks here, with most of its files written
    words = ["rnascclust", test_data / "alignments.maf", "--out", earlier, "--markdown", tmp_path / "unread"]
    with subprocess.Popen([*NCCLUST, *words]) as child:
        while len(list(earlier.glob(".ncclust-unfinished-*/*"))) < 8 and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(stop)
    after = contents(earlier)
    assert child.returncode == (130 if stop == signal.SIGTERM else -stop)
    assert {path: after[path] for path in before} == before
    assert all("/.ncclust-unfinished-" in str(path) and stop == signal.SIGKILL for path in after.keys() - before.keys())


def test_a_new_run_replaces_all_of_an_earlier_one_and_nothing_else(earlier, ncclust, test_data):
    (earlier / "alignments" / "notes.txt").write_text("mine")
    ncclust("rnascclust", test_data / "alignments.maf", "--out", earlier)
    assert sorted(path.name for path in (earlier / "alignments").iterdir()) == [
        "cluster_1.sto",
        "cluster_2.sto",
        "notes.txt",
    ]
    assert not (earlier / "families.tsv").exists()


def test_no_text_acts_as_a_formula_and_all_reads_back(table, tmp_path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=x", "''-x", "'plain", '"=1"', 'say "hi"', "-", "a=b", "é $(x) <b>"]
    write_table(tmp_path / "t", ("id", "number"), ((text, -1.5) for text in texts))
    assert [row["id"] for row in read_table(tmp_path / "t", ("id",))] == texts
    seen = table(tmp_path / "t")
    assert [row["id"] for row in seen] == ["'" + text for text in texts[:6]] + texts[6:]
    assert {row["number"] for row in seen} == {"-1.5"}


def test_bad_usage_and_missing_files_get_one_line(refusal, tmp_path):
    assert "invalid choice" in refusal("clutser")
    assert "must be at least 1" in refusal("rnascclust", "x", "--out", tmp_path, "--threads", 0)
    assert "nowhere: No such file" in refusal("cluster", tmp_path / "nowhere", "--out", tmp_path / "out")
