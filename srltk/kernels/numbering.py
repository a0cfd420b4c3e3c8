"""Consecutive numbers for scattered ones, by hashing, which is quicker than `np.unique`'s sort."""

from typing import NamedTuple

import numpy as np

from srltk.runtime.arrays import Features, Ids, Ints
from srltk.runtime.compiled import compiled, helper, mix, top_bits


class Numbering(NamedTuple):
    """Some distinct numbers, and a hash table of their places, each plus 1."""

    numbers: Ints
    table: Ids

    @staticmethod
    def of(numbers: Ints) -> tuple["Numbering", Ints]:
        """The distinct numbers in order of appearance, and each one's place among them."""
        found, places = np.empty(len(numbers), np.int64), np.empty(len(numbers), np.int64)
        table = np.zeros(4 << min(len(numbers), 2**16).bit_length(), np.int32)
        while (count := _number(numbers, Numbering(found, table), places)) < 0:
            table = np.zeros(8 * len(table), np.int32)
        return Numbering(found[:count].copy(), table), places

    def places(self, numbers: Ints) -> Features:
        """A number that is missing gets the place after the last."""
        places = np.empty(len(numbers), np.uint32)
        _look_up(numbers, self, places)
        return places


def distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers in order of appearance, and each one's place among them."""
    numbering, places = Numbering.of(numbers)
    return numbering.numbers, places


def distinct_pairs(first: Ints, second: Ints) -> Ints:
    """Number the distinct pairs (first[i], second[i]) in order of appearance."""
    return distinct(distinct(first)[1] << 32 | distinct(second)[1])[1]


@compiled
def _number(numbers: Ints, known: Numbering, places: Ints) -> int:
    """Give how many numbers are distinct, or -1 if the table is too small."""
    count = 0
    for at in range(len(numbers)):
        slot = slot_of(known, numbers[at])
        if not known.table[slot]:
            if 2 * count >= len(known.table):
                return -1
            known.numbers[count] = numbers[at]
            count += 1
            known.table[slot] = count
        places[at] = known.table[slot] - 1
    return count


@compiled
def _look_up(numbers: Ints, known: Numbering, places: Features) -> None:
    for at in range(len(numbers)):
        place = known.table[slot_of(known, numbers[at])]
        places[at] = place - 1 if place else len(known.numbers)


@helper
def slot_of(known: Numbering, number: int) -> int:
    """Where the number is in the table, or would go."""
    mask = len(known.table) - 1
    slot = top_bits(mix(0, number)) & mask
    while known.table[slot] and known.numbers[known.table[slot] - 1] != number:
        slot = (slot + 1) & mask
    return slot
