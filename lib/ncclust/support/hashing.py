"""64-bit hashes, and a hash table that numbers distinct keys without sorting them."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ncclust.support.compiled import compiled
from ncclust.support.parallel import ROWS_A_TASK, spans, thread_map

VACANT = -1
LOOKAHEAD = 16  # keys; a table's cells are asked for this early, so that the waits for memory overlap


def _loader(bits: int, is_signed: bool) -> Any:
    """Reads a number at any position of a byte array in one load, without numba's test for a negative index."""

    def load(typing_context: Any, data: Any, position: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = builder.gep(context.make_array(data)(context, builder, arguments[0]).data, [arguments[1]])
            word = builder.load(builder.bitcast(address, ir.IntType(bits).as_pointer()), align=1)
            return (builder.sext if is_signed else builder.zext)(word, ir.IntType(64))

        return types.int64(data, types.int64), generate

    return intrinsic(load)


def _prefetch(typing_context: Any, array: Any, position: Any) -> Any:
    """Start to bring a cell into the cache. One that lies outside the array does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.bitcast(address, pointer), number(0), number(3), number(1)])

    return types.void(array, types.int64), generate


# BAM is little-endian, as our machines are.
byte_at, int32_at, int64_at = _loader(8, False), _loader(32, True), _loader(64, True)
prefetch: Any = intrinsic(_prefetch)


@compiled
def mix(first: np.uint64, second: np.uint64 | int) -> np.uint64:
    """A 64-bit hash of an ordered pair, with SplitMix64's multipliers."""
    value = first * np.uint64(0x9E3779B97F4A7C15) + np.uint64(second) + np.uint64(1)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@compiled(_nrt=False, forceinline=True)
def hash_bytes(data: np.ndarray, start: int, end: int) -> np.uint64:
    """The sum of a hash for each 8 bytes and their offset, so that none waits for another. The last 8 may overlap."""
    total, last = np.uint64(0), 0
    if end - start < 8:
        for position in range(start, end):
            last = last << 8 | data[position]
    else:
        last = int64_at(data, end - 8)
        for offset in range(0, end - start - 8, 8):
            total += mix(np.uint64(offset), int64_at(data, start + offset))
    return mix(total + mix(np.uint64(1), end - start), last)


@compiled(_nrt=False)
def _hash_spans(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, hashes: np.ndarray) -> None:
    for row in range(len(hashes)):
        prefetch(data, starts[min(row + LOOKAHEAD, len(hashes) - 1)])
        hashes[row] = hash_bytes(data, starts[row], ends[row])


def hash_spans(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(starts), np.uint64)
    columns = np.ascontiguousarray(starts), np.ascontiguousarray(ends), hashes
    thread_map(
        lambda span: _hash_spans(data, *(part[slice(*span)] for part in columns)), spans(len(hashes), ROWS_A_TASK)
    )
    return hashes


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """A collision-free hash of each integer."""
    return mix.py_func(np.uint64(0), numbers)


class Numbering:
    """Numbers hashes from 0 in the order in which they first appear, batch after batch."""

    def __init__(self, expected: int = 0) -> None:
        self.count, self._keys = 0, np.empty(0, np.uint64)
        self._grow(expected)

    def _grow(self, size: int) -> None:
        known, self._keys = self._keys[: self.count], np.empty(2 ** size.bit_length(), np.uint64)
        self.count, self._slots = 0, np.full(2 * len(self._keys), VACANT, np.int32)
        for start, stop in spans(len(known), ROWS_A_TASK):
            self.add(known[start:stop])

    def add(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each key's number, and where in the batch each new number first appears."""
        if self.count + len(keys) >= len(self._keys):
            self._grow(self.count + len(keys))
        numbers, firsts, before = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64), self.count
        self.count = _number(keys, self._keys, self._slots, before, numbers, firsts)
        return numbers, firsts[: self.count - before]

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's number, or VACANT."""
        numbers = np.empty(len(keys), np.int32)
        _number(keys, self._keys, self._slots, self.count, numbers, np.empty(0, np.int64))
        return numbers


@compiled(_nrt=False)
def _number(
    keys: np.ndarray, known: np.ndarray, slots: np.ndarray, before: int, numbers: np.ndarray, firsts: np.ndarray
) -> int:
    """Open addressing. With an empty `firsts`, keys are looked up and not inserted."""
    count, mask, last = before, np.uint64(len(slots) - 1), len(keys) - 1
    for row in range(len(keys)):
        prefetch(slots, keys[min(row + 2 * LOOKAHEAD, last)] & mask)
        prefetch(known, slots[keys[min(row + LOOKAHEAD, last)] & mask])
        key = keys[row]
        slot = key & mask
        while slots[slot] != VACANT and known[np.uint32(slots[slot])] != key:
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] == VACANT and len(firsts):
            slots[slot], known[count], firsts[count - before] = count, key, row
            count += 1
        numbers[row] = slots[slot]
    return count
