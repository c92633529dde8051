"""What a read's name says of its count, in SAM, BAM and BED alike."""

import numpy as np

from ncclust.reads.counting.conventions import RECORD, Style
from ncclust.support.compiled import compiled
from ncclust.support.hashing import byte_at, hash_bytes, int32_at, mix
from ncclust.support.io.fields import NINE, ZERO

LARGEST_NUMBER = 2**31 - 1
BAR, HASH, DASH, UNDERSCORE, LETTER_X, LETTER_R, EQUALS, SEMICOLON, COLON, DOT, SLASH = b"|#-_xR=;:./"
SIZE, OF = (int.from_bytes(text, "little") for text in (b"size", b"_OF_"))
IS_BASE = np.isin(np.arange(256), list(b"ACGTN"))
SHORTEST_UMI, LONGEST_UMI = 5, 16


def parse_names(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    records = np.zeros(len(starts), RECORD)
    _parse_names(data, np.ascontiguousarray(starts), np.ascontiguousarray(ends), records)
    return records


@compiled
def _parse_names(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, records: np.ndarray) -> None:
    for row in range(len(starts)):
        records[row].name, records[row]["count"], records[row].style = parse_name(data, starts[row], ends[row])


@compiled(forceinline=True)
def _is_numeral(letter: int) -> bool:
    return ZERO <= letter <= NINE


@compiled(_nrt=False, forceinline=True)
def parse_name(data: np.ndarray, start: int, end: int) -> tuple[np.uint64, int, int]:
    """A record's name, count and style."""
    if end > start and byte_at(data, end - 1) == SEMICOLON:
        end -= 1
    digits, number, unit = end, 0, 1
    while digits > start and _is_numeral(byte_at(data, digits - 1)) and end - digits < 10:
        digits -= 1
        number += unit * (byte_at(data, digits) - ZERO)
        unit *= 10
    is_count = 0 < number <= LARGEST_NUMBER
    style, start = _style(data, start, digits, is_count)
    if style in (Style.COLLAPSED.value, Style.RANKED.value):
        return hash_bytes(data, start, digits) ^ mix(np.uint64(0), number), number, style
    return hash_bytes(data, start, end), number if is_count else 1, style


@compiled(_nrt=False, forceinline=True)
def end_without_mate(data: np.ndarray, start: int, end: int) -> int:
    """Some aligners keep the mate's number, as in `name/2`, or `SRR1.456.2` from fastq-dump."""
    if end - start < 3 or not ZERO < byte_at(data, end - 1) <= ZERO + 2 or byte_at(data, end - 2) not in (SLASH, DOT):
        return end
    before = end - 3
    while before > start and _is_numeral(byte_at(data, before)):
        before -= 1
    return end - 2 if byte_at(data, end - 2) == SLASH or byte_at(data, before) == DOT else end


@compiled(_nrt=False, forceinline=True)
def _style(data: np.ndarray, start: int, digits: int, is_count: bool) -> tuple[int, int]:
    """By what stands before the last digits. Also, where the part that identifies the read starts."""
    size, bases = digits - start, digits
    mark = byte_at(data, digits - 1) if size and is_count else 0
    if (mark == LETTER_X and size > 1 and byte_at(data, digits - 2) == UNDERSCORE) or (
        mark == EQUALS and size > 4 and int32_at(data, digits - 5) == SIZE
    ):
        return Style.STATED.value, start
    if mark == BAR:
        return Style.COLLAPSED.value, start
    while bases > start + 1 and IS_BASE[byte_at(data, bases - 1)]:
        bases -= 1
    is_umi = SHORTEST_UMI <= digits - bases <= LONGEST_UMI and byte_at(data, bases - 1) in (UNDERSCORE, COLON)
    is_archived = (
        size > 4
        and byte_at(data, start + 1) == byte_at(data, start + 2) == LETTER_R
        and _is_numeral(byte_at(data, start + 3))
    )
    numerals = colons = 0
    for position in range(bases - 1, start - 1, -1):
        letter = byte_at(data, position)
        if _is_numeral(letter):
            numerals += 1
            if position + 4 < digits and int32_at(data, position + 1) == OF:
                return Style.PLAIN.value, position + 1  # FlaiMapper's READ_1_OF_2_SEQUENCE numbers a read's hits
        else:
            colons += letter == COLON and _is_numeral(byte_at(data, position + 1))
            if colons > 1 or (is_archived and letter == DOT):
                return Style.UMI.value if is_umi else Style.SEQUENCER.value, start
    if not is_count:
        return Style.UMI.value if is_umi else Style.PLAIN.value, start
    if mark == HASH or (0 < numerals == size - 1 and mark in (DASH, UNDERSCORE)):
        return Style.RANKED.value if mark == UNDERSCORE else Style.COLLAPSED.value, start
    return Style.SERIAL.value, start
