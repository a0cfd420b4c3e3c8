"""Text in many short cells, most of them repeats, numbered as a forest numbers its names."""

import numpy as np

from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.interning import empty_table, intern_name
from srltk.kernels.forests.nodes import Nodes, with_room
from srltk.runtime.arrays import Bytes, Ids, Ints
from srltk.runtime.compiled import compiled


def distinct_cells(text: str, end: str, count: int) -> tuple[list[str], Ints]:
    """Each of the `count` cells has the ASCII character `end` after it.

    Give the distinct ones, and each one's place among them.
    """
    data, places = np.frombuffer(text.encode(), np.uint8), np.empty(count, np.int64)
    nodes = with_room(Forest().nodes, 0, max(count, len(data) // 8 + 1))
    found = _intern(data, ord(end), nodes, empty_table(count), places)
    return nodes.names[: nodes.name_starts[found]].tobytes().decode().split(end)[:-1], places


@compiled
def _intern(text: Bytes, end: int, nodes: Nodes, table: Ids, places: Ints) -> int:
    count = stop = 0
    for cell in range(len(places)):
        start = stop
        while text[stop] != end:
            stop += 1
        stop += 1
        places[cell] = intern_name(text[start:stop], nodes, count, table)
        count += places[cell] == count
    return count
