"""Parsing uncompressed BAM records (SAM specification, section 4.2) in compiled code. Every offset is checked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ncclust.reads.counting.alignments import PLACED, SECOND_MATE, SECONDARY, SITE, UNSCORED
from ncclust.reads.counting.conventions import RECORD, Style
from ncclust.reads.counting.tag_table import LONGEST_TAG
from ncclust.reads.io.read_names import LARGEST_NUMBER, end_without_mate, parse_name
from ncclust.support.compiled import compiled
from ncclust.support.hashing import byte_at, hash_bytes, int32_at, mix
from ncclust.support.io.fields import NINE, ZERO

REASONS = (
    "unmapped",
    "second read of a pair, without its first",
    "supplementary",
    "failed the sequencer's checks",
    "spliced",
    f"longer than {LONGEST_TAG} nt",
    "a hit where ShortStack did not place the read",
)
UNMAPPED, LONE_MATE, SUPPLEMENTARY, FAILED, SPLICED, LONG, NOT_CHOSEN, USED, DAMAGED = range(9)
SMALLEST_RECORD, LARGEST_RECORD, SMALLEST_HIT = 37, 2**26, 10

NH, X0, XX, XY, XW, AS, NM, STAR_NM, RG, XA = np.frombuffer(b"NHX0XXXYXWASNMnMRGXA", "<u2").tolist()
ARRAY, STRING, HEX, FLOAT, CHARACTER, COMMA, SEMICOLON, MINUS, STAR = b"BZHfA,;-*"
VALUE_BYTES = np.zeros(256, np.int64)
VALUE_BYTES[list(b"AcCsSiIfd")] = 1, 1, 1, 2, 2, 4, 4, 4, 8
OPERATIONS = np.array([b"MIDNSHP=X".find(letter) & 15 for letter in range(256)])
ON_REFERENCE = 0b110001101  # the CIGAR operations M, D, N, = and X
SKIP, SOFT_CLIP, HARD_CLIP = 3, 4, 5
LETTERS = np.frombuffer(b"=ACNGNNNTNNNNNNN" + b"=TGNCNNNANNNNNNN", np.uint8)
PADDING = 8  # lets the last field be read as an int32


@dataclass(frozen=True)
class Batch:
    """The hits in a stretch of bytes: for each, a record, its site, and a hash of that."""

    data: np.ndarray
    fates: np.ndarray  # records by REASONS, USED and DAMAGED
    site_key: np.ndarray
    sites: np.ndarray  # each label is where the bases lie in `data`
    records: np.ndarray

    def sequences(self, sites: np.ndarray) -> np.ndarray:
        """The letters of these sites end to end, 5' to 3'."""
        letters = np.empty(sites["bases"].sum(), np.uint8)
        _decode_bases(self.data, sites, letters)
        return letters


def lookup_table(names: Sequence[str], values: Iterable[int]) -> np.ndarray:
    """The names' hashes in order, and below them their values."""
    texts = (np.frombuffer(bytearray(name.encode()), np.uint8) for name in names)
    table = np.array([[hash_bytes(text, 0, len(text)) >> 1 for text in texts], list(values)], np.int64)
    return np.ascontiguousarray(table[:, table[0].argsort()])


def whole_records(pieces: Iterable[bytes]) -> Iterator[np.ndarray]:
    """The same bytes, cut between records where the file allows it. Each stretch has PADDING more at its end."""
    unfinished = padding = np.zeros(PADDING, np.uint8)
    for piece in pieces:
        data = np.concatenate([unfinished[:-PADDING], np.frombuffer(piece, np.uint8), padding])
        end = _end_of_records(data)
        yield data[: end + PADDING]
        unfinished = data[end:]
    yield unfinished


def walk(data: np.ndarray, contigs: np.ndarray, read_groups: np.ndarray) -> Batch:
    """One stretch of `whole_records`. The tables give contigs' numbers, and read groups' samples."""
    for smallest in (SMALLEST_RECORD, SMALLEST_HIT):  # only BWA's records hold further hits
        fates = np.zeros(DAMAGED + 1, np.int64)
        columns = [np.empty(len(data) // smallest + 1, kind) for kind in (np.uint64, SITE, RECORD)]
        end, rows = _walk(data, contigs, read_groups, fates, *columns)
        if rows < len(columns[0]):
            break
    fates[DAMAGED] = end < len(data) - PADDING
    return Batch(data, fates, *(column[:rows] for column in columns))


@compiled
def _end_of_records(data: np.ndarray) -> int:
    at, limit = 0, len(data) - PADDING
    while at + 4 <= limit:
        size = 4 + int32_at(data, at)
        if not SMALLEST_RECORD <= size <= LARGEST_RECORD:
            return limit  # the walk will report it
        if at + size > limit:
            break
        at += size
    return at


@compiled(_nrt=False)  # counting references to the arrays would take a third of the time
def _walk(
    data: np.ndarray,
    contigs: np.ndarray,
    read_groups: np.ndarray,
    fates: np.ndarray,
    site_key: np.ndarray,
    sites: np.ndarray,
    records: np.ndarray,
) -> tuple[int, int]:
    """Returns the offset at which the valid records end, and the number of hits."""
    following, row, limit = 0, 0, len(data) - PADDING
    while following + SMALLEST_RECORD <= limit and row < len(sites):
        at = following
        size, contig, start = int32_at(data, at), int32_at(data, at + 4), int32_at(data, at + 8)
        operations, flag = int32_at(data, at + 16) & 0xFFFF, int32_at(data, at + 16) >> 16
        bases, cigar = int32_at(data, at + 20), at + 36 + byte_at(data, at + 12)
        packed, following = cigar + 4 * operations, at + 4 + size
        extras = packed + (bases + 1) // 2 + bases
        if following > limit or bases < 0 or extras > following or contig >= contigs.shape[1] or cigar == at + 36:
            return at, row

        length = seen = left = right = 0
        for position in range(cigar, packed, 4):
            operation = int32_at(data, position) & 0xFFFFFFFF
            if operation & 15 == SOFT_CLIP:
                left, right = (left, operation >> 4) if length else (operation >> 4, right)
            length += (operation >> 4) * (ON_REFERENCE >> (operation & 15) & 1)
            seen |= 1 << (operation & 15)
        is_second = flag & 0xC0 == 0x80
        faces_mate = flag & 0x9 == 0x1 and (flag >> 4 ^ flag >> 5) & 1 and int32_at(data, at + 24) == contig
        mate = int32_at(data, at + 28) if faces_mate else -1
        hits, is_placed, is_shortstack, weight, score, edits, group, others = _optional_fields(data, extras, following)
        is_secondary, fate = flag & 0x100 > 0 and weight == 0, USED
        if flag & 0x4 or contig < 0 or start < 0 or length == 0:
            fate = UNMAPPED
        elif is_second and mate < 0:
            fate = LONE_MATE
        elif flag & 0x800:
            fate = SUPPLEMENTARY
        elif flag & 0x200:
            fate = FAILED
        elif bases > LONGEST_TAG or (length > LONGEST_TAG and not seen >> SKIP & 1):
            fate = LONG
        elif is_secondary and is_shortstack:
            fate = NOT_CHOSEN
        fates[fate] += 1
        if fate != USED:
            continue

        # A spliced hit is kept for now, as it is one of its read's hits and may hold the sequence.
        site, record, minus = sites[row], records[row], (flag >> 4 & 1) ^ is_second
        penalty = -score if score > UNSCORED else edits + left + right if edits >= 0 else UNSCORED
        site.contig, site.start, site.minus, site.mate, site.hits = contig, start, minus, mate, hits
        site.length, site.penalty = 0 if seen >> SKIP & 1 else length, max(min(penalty, -UNSCORED - 1), UNSCORED)
        site.label, site.bases = packed, 0 if flag & 0x100 and seen >> HARD_CLIP & 1 else bases
        site.clipped_5p, site.clipped_3p = min(right if minus else left, 255), min(left if minus else right, 255)
        site.sample = max(_looked_up(data, group, following, 0, read_groups)[0], 0) if read_groups.size and group else 0
        name_end = end_without_mate(data, at + 36, cigar - 1) if flag & 0x1 else cigar - 1
        record.name, record["count"], record.style = parse_name(data, at + 36, name_end)
        record.role = SECONDARY * is_secondary | SECOND_MATE * is_second | PLACED * is_placed
        record.name ^= np.uint64(site.sample) * np.uint64(0x9E3779B97F4A7C15)
        site_key[row] = _site_key(data, site)
        if weight > 0:
            record.style, record["count"] = Style.STATED.value, weight
        if cigar == at + 38 and data[at + 36] == STAR:
            record.name = site_key[row]  # records without a name are not one read
        row, first = row + 1, row

        # BWA's other hits, each `contig,+position,CIGAR,edits;`, become secondary records without a sequence.
        while others and not flag & 0x1 and others + SMALLEST_HIT <= following and row < len(sites):
            other, position = _looked_up(data, others, following, COMMA, contigs)
            if other < 0 or position + SMALLEST_HIT - 2 > following:
                break
            sites[row], records[row] = sites[first], records[first]
            site, length, clipped = sites[row], 0, 0
            site.contig, site.minus, site.bases = other, data[position + 1] == MINUS, 0
            start, position = _number(data, position + 2, following)
            while position + 1 < following and (data[position] != COMMA or length + clipped == 0):
                size, position = _number(data, position + 1, following)
                length += size * (ON_REFERENCE >> OPERATIONS[data[position]] & 1)
                clipped += size * (OPERATIONS[data[position]] == SOFT_CLIP)
                position += data[position + 1] == COMMA
            other_edits, position = _number(data, position + 1, following)
            others = position + 1 if position < following and data[position] == SEMICOLON else 0
            is_valid = others and 0 < length <= LONGEST_TAG and 0 < start <= LARGEST_NUMBER
            if is_valid and other_edits + clipped <= max(edits, 0) + left + right:
                site.start, site.length = start - 1, length
                records[row].role, site_key[row] = SECONDARY | PLACED, _site_key(data, site)
                row += 1
    return following, row


@compiled(inline="always")
def _site_key(data: np.ndarray, site: Any) -> np.uint64:
    """Records without bases may be of different sequences, whose hits and scores must stay apart."""
    middle = site.label + (site.bases >> 1)
    key = hash_bytes(data, site.label, middle) if site.bases else mix(np.uint64(site.penalty), site.hits)
    last_base = byte_at(data, middle) >> 4 if site.bases & 1 else 16
    rest = np.int64(site.mate) << 32 | np.int64(site.sample) << 16 | np.int64(site.length) << 6 | last_base << 1
    return mix(mix(key, np.int64(site.contig) << 32 | site.start), rest | site.minus)


@compiled
def _looked_up(data: np.ndarray, start: int, stop: int, delimiter: int, table: np.ndarray) -> tuple[int, int]:
    """The value of the name that ends at the delimiter, or -1; and where it ends."""
    end = start
    while end < stop and data[end] and data[end] != delimiter:
        end += 1
    key, low, high = np.int64(hash_bytes(data, start, end) >> np.uint64(1)), 0, table.shape[1] - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if table[0, middle] < key else (low, middle)
    return table[1, low] if table[0, low] == key else -1, end


@compiled
def _number(data: np.ndarray, at: int, stop: int) -> tuple[int, int]:
    value = 0
    while at < stop and ZERO <= data[at] <= NINE:
        value, at = min(10 * value + (data[at] - ZERO), 2**40), at + 1
    return value, at


@compiled(inline="always")
def _optional_fields(data: np.ndarray, at: int, stop: int) -> tuple[int, bool, bool, int, int, int, int, int]:
    """The hits; whether the aligner chose among them, and is ShortStack; XW, AS, the edits; where RG and XA start."""
    hits = best_hits = positions = weight = group = others = 0
    score, edits, is_shortstack = UNSCORED, -1, False
    while at + 4 <= stop:
        tag, kind = int32_at(data, at) & 0xFFFF, byte_at(data, at + 2)
        at += 3
        size = VALUE_BYTES[kind]
        if size:
            if kind != CHARACTER and kind != FLOAT and size < 8:
                value = int32_at(data, at) & ((1 << 8 * size) - 1)
                if kind > STRING and value >> (8 * size - 1):  # the signed types are in lower case
                    value -= 1 << 8 * size
                value = min(value, LARGEST_NUMBER)
                if tag == NH:
                    hits = value
                elif tag == AS:
                    score = value
                elif tag in (NM, STAR_NM):
                    edits = value
                elif tag == X0:
                    best_hits = value
                elif tag == XX:
                    positions = value
                elif tag == XW:
                    weight = value
            at += size
        elif kind in (STRING, HEX):
            group, others = at if tag == RG else group, at if tag == XA else others
            is_shortstack |= tag == XY
            while at < stop and byte_at(data, at):
                at += 1
            at += 1
        elif kind == ARRAY:
            at += 5 + VALUE_BYTES[data[at]] * (int32_at(data, at + 1) & 0xFFFFFFFF)
        else:
            break
    is_shortstack &= positions > 0
    chosen_among, weight = max(best_hits, positions * is_shortstack, 0), max(weight, 0)
    return max(hits, chosen_among), chosen_among + weight > 0, is_shortstack, weight, score, edits, group, others


@compiled(_nrt=False)
def _decode_bases(data: np.ndarray, sites: np.ndarray, letters: np.ndarray) -> None:
    done = 0
    for row in range(len(sites)):
        minus, packed, bases = sites[row].minus, sites[row].label, sites[row].bases
        first, step = (done + bases - 1, -1) if minus else (done, 1)
        for base in range(bases):
            code = byte_at(data, packed + (base >> 1)) >> (4 - 4 * (base & 1)) & 15
            letters[np.uint64(first + step * base)] = LETTERS[16 * minus + code]
        done += bases
