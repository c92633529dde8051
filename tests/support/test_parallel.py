import itertools
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from ncclust.support.parallel import process_map, set_threads, thread_map, thread_pair, thread_stream, whole_spans


@pytest.fixture(params=[1, 2, 5])
def threads(request):
    set_threads(request.param)
    yield request.param
    set_threads(1)


def after_a_pause(number):
    time.sleep(number * 7 % 5 / 2000)
    return number


def test_a_stream_keeps_its_order(threads):
    used = []
    thread_stream(range(60), after_a_pause, used.append)
    assert used == list(range(60))


@pytest.mark.parametrize("first_fault", ["making", "mapping", "using"])
def test_a_stream_stops_at_its_earliest_fault(threads, first_fault):
    def step(name, number):
        if number == (20 if name == first_fault else 21):
            time.sleep(0.02 * (name == first_fault))
            raise ValueError(name)
        return number

    used, endless = [], (step("making", number) for number in itertools.count())
    with pytest.raises(ValueError, match=first_fault):
        thread_stream(endless, lambda n: step("mapping", n), lambda n: used.append(step("using", n)))
    assert used == list(range(20))


def test_nested_maps_share_one_budget(threads):
    busy, counts = set(), []

    def work(number):
        busy.add(threading.get_ident())
        time.sleep(0.003)
        counts.append(len(busy))
        busy.remove(threading.get_ident())
        return number

    used = []
    rows, _ = thread_pair(
        lambda: thread_map(lambda size: thread_map(work, range(size)), range(9)),
        lambda: thread_stream(range(20), work, used.append),
    )
    assert (rows, used) == ([list(range(size)) for size in range(9)], list(range(20)))
    assert min(threads, 2) <= max(counts) <= threads


def test_an_interrupt_ends_nested_work(threads):
    def interrupt(number):
        if number == 50:
            os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
    with pytest.raises(KeyboardInterrupt):
        thread_pair(lambda: thread_stream(itertools.count(), after_a_pause, interrupt), list)
    signal.signal(signal.SIGINT, before)


def test_processes_take_closures(threads):
    unpicklable = threading.Lock()
    assert process_map(lambda number: number + unpicklable.locked(), range(9), "adding") == list(range(9))


def test_workers_end_with_a_killed_run():
    script = """
import os, time
from ncclust.support.parallel import process_map, set_threads
set_threads(2)
run = os.getpid()
process_map(lambda number: (number and os.kill(run, 9), time.sleep(100)), range(2), "")
"""
    # The pipe stays open for as long as any worker lives.
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, timeout=50).returncode == -9


def test_whole_spans_cover_every_segment_once():
    random = np.random.default_rng(0)
    for _ in range(200):
        sizes = random.integers(0, 9, random.integers(1, 20))
        sizes[random.integers(len(sizes))] += 1
        found = whole_spans(np.append(0, sizes.cumsum()), 10)
        assert [segment for span in found for segment in range(*span)] == list(range(len(sizes)))
        assert all(sizes[start:stop].sum() < 20 for start, stop in found)


def test_streams_side_by_side_may_map_within_their_steps(threads):
    def total(number):
        return sum(thread_map(after_a_pause, [number, 0, 0]))

    def stream(_):
        used = []
        thread_stream(map(total, range(10)), total, lambda number: used.append(total(number)))
        return used

    assert thread_map(stream, range(threads)) == [list(range(10))] * threads
