import threading
from types import SimpleNamespace

from ncclust.support import progress


def test_only_long_work_says_how_far_it_is(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "_last_said", 0)
    for step, seconds in (("short", 2), ("long", 4)):
        for _ in progress.with_progress(range(4), step, 4):
            clock.now += seconds
    assert capsys.readouterr().err == "ncclust: long: 75%\n"


def test_one_long_step_is_named_while_it_runs(monkeypatch):
    said, heard = [], threading.Event()
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_UPDATES", 0.01)
    monkeypatch.setattr(progress, "say", lambda message: (said.append(message), heard.set()))
    with progress.reporting_on("cluster"), progress.working_on("sorting"), progress.working_on(""):
        assert heard.wait(60)
    assert any(message.startswith("sorting: still at it, ") for message in said)
