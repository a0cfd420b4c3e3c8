"""Trees in brackets, read from bytes straight into a forest and written back."""

from srltk.kernels.forests.interning import intern_name, intern_node
from srltk.kernels.forests.nodes import EMPTY, Nodes, child_span, has_children
from srltk.runtime.arrays import Bytes, Ids, Ints
from srltk.runtime.compiled import compiled, helper, span
from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH

_OPEN, _CLOSE, _SPACE = b"() "
_NO_OPEN, _NO_CLOSE, _SURPLUS, _TOO_DEEP, TOO_WIDE = range(-2, -7, -1)
FAULTS = {
    _NO_OPEN: "a tree must start with '('",
    _NO_CLOSE: "the tree lacks a closing ')'",
    _SURPLUS: "the tree has a ')' too many, or more text after its end",
    _TOO_DEEP: f"the tree is deeper than the limit of {MAX_DEPTH:,}",
    TOO_WIDE: f"a node has more children than the limit of {MAX_CHILDREN:,}",
}


@compiled
def read(
    text: Bytes,
    spans: Ints,
    first: int,
    roots: Ints,
    nodes: Nodes,
    count: int,
    table: Ids,
    stack: Ids,
    marks: Ints,
) -> tuple[int, int]:
    """Give the number of trees done, and the number of nodes or a fault."""
    for tree in range(first, len(spans)):
        piece = text[spans[tree, 0] : spans[tree, 1]]
        if (
            count + 2 * len(piece) > len(nodes.labels)
            or nodes.child_starts[count] + len(piece) > len(nodes.children)
            or nodes.name_starts[count] + len(piece) > len(nodes.names)
        ):
            return tree, count
        roots[tree], count = _read_tree(piece, nodes, count, table, stack, marks)
        if roots[tree] < EMPTY:
            return tree, roots[tree]
    return len(spans), count


@helper
def _read_tree(
    text: Bytes, nodes: Nodes, count: int, table: Ids, stack: Ids, marks: Ints
) -> tuple[int, int]:
    """`stack` has the label and the children so far of each open node; `marks` says where."""
    at = top = depth = 0
    while at < len(text):
        byte = text[at]
        if byte <= _SPACE:
            at += 1
            continue
        if depth == 0 and (top or byte != _OPEN):
            return (_SURPLUS if top else _NO_OPEN), count
        if byte == _CLOSE:
            depth -= 1
            if top - marks[depth] - 1 > MAX_CHILDREN:
                return TOO_WIDE, count
            if top - marks[depth] > 1:
                node = intern_node(stack[marks[depth] : top], nodes, count, table)
                count += node == count
                top = marks[depth] + 1
                stack[top - 1] = node
            at += 1
            continue
        is_label = byte == _OPEN
        if is_label:
            if depth > MAX_DEPTH:
                return _TOO_DEEP, count
            marks[depth] = top
            depth += 1
            at += 1
            while at < len(text) and text[at] <= _SPACE:
                at += 1
        end = _end_of_name(text, at, is_label)
        stack[top] = intern_name(text[at:end], nodes, count, table)
        count += stack[top] == count
        top += 1
        at = end
    if depth:
        return _NO_CLOSE, count
    return (int(stack[0]) if top else EMPTY), count


@helper
def _end_of_name(text: Bytes, at: int, is_label: bool) -> int:
    """A label ends at a blank. A bare word runs to the next bracket, less trailing blanks."""
    end = at
    for byte in text[at:]:
        at += 1
        if byte > _CLOSE or _SPACE < byte < _OPEN:
            end = at
        elif is_label or byte >= _OPEN:
            break
    return end


@compiled
def render(
    nodes: Nodes, roots: Ints, bracket_leaves: bool, room: int, stack: Ints, out: Bytes
) -> int:
    """Write a line for each tree that fits. On `stack`, -1 is a ')', and -2 - n a bare leaf n."""
    end = 0
    for root in roots:
        if end + room + 1 > len(out):
            break
        stack[0], top = root, int(root != EMPTY)
        while top:
            top -= 1
            node = stack[top]
            if node == -1:
                out[end] = _CLOSE
                end += 1
                continue
            if node >= 0:
                out[end], stack[top] = _OPEN, -1
                end += 1
                top += 1
            for byte in nodes.names[
                span(nodes.name_starts, nodes.labels[node if node >= 0 else -2 - node])
            ]:
                out[end] = byte
                end += 1
            if node >= 0 and has_children(nodes, node):
                out[end] = _SPACE
                end += 1
                children = nodes.children[child_span(nodes, node)]
                for child in children[::-1]:
                    is_bare = _is_bare(nodes, child, len(children) == 1 and not bracket_leaves)
                    stack[top] = -2 - child if is_bare else child
                    top += 1
        out[end] = 10
        end += 1
    return end


@helper
def _is_bare(nodes: Nodes, node: int, preferred: bool) -> bool:
    """In brackets, a leaf with a blank in it would read as a label over a word."""
    name = nodes.names[span(nodes.name_starts, nodes.labels[node])]
    if has_children(nodes, node) or len(name) == 0:
        return False
    for byte in name:
        preferred |= byte <= _SPACE
    return preferred
