from types import SimpleNamespace

from ncclust.support import progress


def test_short_steps_speak_after_a_long_silence(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "_last_said", 0)
    for step in ("first", "second", "third"):
        for _ in progress.with_progress(range(4), step, 4):
            clock.now += 2
    assert capsys.readouterr().err == "ncclust: second: 50%\n"
