"""From the records of one file to items: joined, filtered, thinned and cut into windows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ncclust.structures.alignment import GAP_LETTER, MOST_COLUMNS, Alignment, thinned
from ncclust.structures.folding.reactivity_file import Reactivities
from ncclust.structures.io.genome_alignment import Block, JoinedBlocks, adjacent_runs
from ncclust.structures.io.input_settings import InputSettings
from ncclust.structures.io.record_names import NO_REFERENCE, Ids, located, move_first
from ncclust.structures.io.records import Record
from ncclust.structures.io.windows import windows
from ncclust.support.intervals import Interval, interval_text, window_spans, within
from ncclust.support.ledger import Ledger
from ncclust.support.progress import with_progress
from ncclust.support.settings import PUBLISHED

ALIGNMENTS, WINDOWS = "alignments", "windows"
MOST_ROWS_READ = 200_000
LONGEST_ITEM = 1_000_000  # columns; above any transcript
LONGEST_CANDIDATE = 400  # joined blocks of more bases are a piece of genome, and not one RNA


class ItemMaker:
    def __init__(self, settings: InputSettings, ledger: Ledger, ids: Ids, probed: Reactivities | None = None) -> None:
        self.settings, self.ledger, self.ids, self._probed = settings, ledger, ids, probed
        self._items: list[Alignment] = []
        self._has_upper_case = False

    def usable(self, records: Iterable[Record]) -> Iterator[Record]:
        """Those that have the reference species, which is now their first row."""
        reference = self.settings.reference
        for record in records:
            if reference and not move_first(record, reference):
                fault = f"{NO_REFERENCE} {reference}"
            elif not 0 < len(record.rows) <= MOST_ROWS_READ:
                fault = f"over the limit of {MOST_ROWS_READ:,} rows" if record.rows else "it has no rows"
            else:
                yield record
                continue
            self._counted(ALIGNMENTS, self.ids.claim(located(record)).id, fault)

    def add_records(self, records: Iterable[Record]) -> None:
        for record in records:
            whole = self.ids.claim(record).alignment()
            if not (fault := _too_short(whole, self.settings)):
                whole = self._thinned(self._probed.attached(whole) if self._probed else whole, record, ALIGNMENTS)
                fault = "" if self.settings.window else self._too_long(whole, "cut it with --window")
            if not self._counted(ALIGNMENTS, whole.id, fault):
                continue
            if self.settings.window or self.settings.both_strands:
                self._add_windows(whole, whole.id, 0)
            else:
                self._items.append(whole)

    def add_blocks(self, records: Iterable[Record]) -> None:
        """Adjacent MAF blocks are joined. If that gives mostly long stretches, they are scanned in windows."""
        runs = adjacent_runs(map(Block.of, records))
        if joined := sum(len(run) for run in runs if len(run) > 1):
            self.ledger.notes["MAF blocks joined with adjacent ones"] += joined
        lengths = np.array([run[-1].locus.end - run[0].locus.start for run in runs])
        is_long = lengths > [LONGEST_CANDIDATE if len(run) > 1 else MOST_COLUMNS for run in runs]
        if is_genome := not self.settings.window and 2 * lengths[is_long].sum() > lengths.sum():
            self.settings = self.settings.for_genomes()
        earlier_windows = self.ledger.read[WINDOWS]
        for stretch in with_progress(map(JoinedBlocks, runs), "joining MAF blocks", len(runs)):
            if self.settings.window and stretch.length > self.settings.window:
                self._add_scan(stretch)
            else:
                self.add_records([located(stretch.cut(stretch.locus))])
        if is_genome:
            scan = f"windows of {self.settings.window} bases, {self.settings.step} apart, on both strands"
            self.ledger.notes[f"{scan}, cut from a genome alignment"] += self.ledger.read[WINDOWS] - earlier_windows

    def finished(self) -> list[Alignment]:
        # Some aligners write every base in lower case, which then masks nothing.
        return self._items if self._has_upper_case else [replace(item, masked=None) for item in self._items]

    def _add_scan(self, stretch: JoinedBlocks) -> None:
        """Each window is cut from the blocks, since all rows of a whole stretch would make a vast matrix of gaps."""
        first = stretch.blocks[0]
        name = self.ids.claim(located(Record(first.path, first.line, intervals=[stretch.locus]))).id
        self._counted(ALIGNMENTS, name, "")
        spans = window_spans(stretch.length, self.settings.window, self.settings.step or self.settings.window // 2)
        for start, end in with_progress(spans, f"cutting {name}", len(spans)):
            record = located(stretch.cut(within(stretch.locus, Interval(name, start, end, "+"))))
            self._add_windows(self._thinned(record.alignment(), record, WINDOWS), name, start)

    def _add_windows(self, whole: Alignment, name: str, offset: int) -> None:
        size, strands = self.settings.window or whole.width, "+-" if self.settings.both_strands else "+"
        for (_, start, end, strand), window in windows(whole, size, self.settings.step or size // 2, strands):
            on_record = Interval(name, offset + start, offset + end, strand)
            window = replace(_without_empty_rows(window), id=interval_text(on_record))
            fault = self._too_long(window, "choose a smaller --window") or _too_short(window, self.settings)
            if self._counted(WINDOWS, window.id, fault):
                self._items.append(window)

    def _thinned(self, alignment: Alignment, record: Record, unit: str) -> Alignment:
        self._has_upper_case = (
            self._has_upper_case or bool(record.masked) or any(row != row.lower() for row in record.rows)
        )
        alignment = alignment.with_rows([0]) if self.settings.single_sequences else _without_empty_rows(alignment)
        if len(alignment.rows) <= self.settings.max_rows:
            return alignment
        self.ledger.notes[f"{unit} thinned to at most {self.settings.max_rows} rows"] += 1
        return thinned(alignment, self.settings.max_rows)

    def _too_long(self, alignment: Alignment, remedy: str) -> str:
        most = MOST_COLUMNS if self.settings.method == PUBLISHED else LONGEST_ITEM
        return f"over the limit of {most:,} columns; {remedy}" if alignment.width > most else ""

    def _counted(self, unit: str, name: str, fault: str) -> bool:
        """Count it as read, and as used unless it has a fault."""
        self.ledger.read[unit] += 1
        if fault:
            self.ledger.drop(unit, name, fault)
        else:
            self.ledger.used[unit] += 1
        return not fault


def _too_short(alignment: Alignment, settings: InputSettings) -> str:
    sequence = alignment.sequence if len(alignment.rows) else ""
    if len(sequence) < settings.min_length:
        return f"too short to fold: the sequence of interest has under {settings.min_length} bases"
    if sum(map(sequence.count, "ACGU")) < settings.min_length:
        return f"too ambiguous to fold: under {settings.min_length} bases of the sequence of interest are known"
    return ""


def _without_empty_rows(alignment: Alignment) -> Alignment:
    return alignment.with_rows(np.flatnonzero((alignment.rows != GAP_LETTER).any(axis=1)).tolist())
