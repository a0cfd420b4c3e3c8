"""Slow, obvious versions of what the engine computes. A tree is (name, [children])."""

import math
from itertools import combinations


def text_of(tree):
    name, children = tree
    return f"({name} {' '.join(map(text_of, children))})" if children else f"({name})"


def nodes_of(tree):
    yield tree
    for child in tree[1]:
        yield from nodes_of(child)


def production(node):
    return node[0], [child[0] for child in node[1]]


def production_delta(m, n, s):
    if not m[1] or production(m) != production(n):
        return 0
    for node in (m, n):
        is_preterminal = not any(child[1] for child in node[1])
        if s.kind == "shallow-semantic" and is_preterminal and node[1][0][0] == "null":
            return 0
    sigma = {"st": 0, "sst-1.2": s.sigma}.get(s.kind, 1)
    value = s.decay
    for a, b in zip(m[1], n[1], strict=True):
        if a[1] and b[1] and (s.kind != "sst-1.2" or production(a) == production(b)):
            value *= sigma + production_delta(a, b, s)
    return value


def subsequence_sum(m, n, decay, longest, delta):
    total = 0
    for length in range(1, min(len(m[1]), len(n[1]), longest or math.inf) + 1):
        for left in combinations(range(len(m[1])), length):
            for right in combinations(range(len(n[1])), length):
                gaps = left[-1] - left[0] + right[-1] - right[0] + 2 - 2 * length
                pairs = zip(left, right, strict=True)
                total += decay**gaps * math.prod(delta(m[1][i], n[1][j]) for i, j in pairs)
    return total


def same_name(m, n):
    return m[0] == n[0]


def single_delta(m, n, s):
    return s.mu * s.decay**2 * (1 if m[1] and n[1] else s.terminal)


def partial_delta(m, n, s, alike=same_name):
    if not alike(m, n):
        return 0
    larger = subsequence_sum(m, n, s.decay, s.longest, lambda a, b: partial_delta(a, b, s, alike))
    return alike(m, n) * (single_delta(m, n, s) + s.mu * larger)


def smoothed_kernel(a, b, s, vectors):
    def word_of(node):
        if node[0].startswith("LEX##") or (not node[1] and "##" not in node[0]):
            return [*node[0].removeprefix("LEX##").split("::"), ""][:2]
        return None

    def alike(m, n):
        x, y = word_of(m), word_of(n)
        if not x or not y or m[0] == n[0]:
            return x == y and m[0] == n[0]
        if x[1] != y[1] or x[0] not in vectors or y[0] not in vectors:
            return 0
        u, v = vectors[x[0]], vectors[y[0]]
        cosine = sum(p * q for p, q in zip(u, v, strict=True)) / math.hypot(*u) / math.hypot(*v)
        return s.smoothing * cosine if s.smoothing * cosine >= 0.01 else 0

    return sum(partial_delta(m, n, s, alike) for m in nodes_of(a) for n in nodes_of(b))


def tree_kernel(a, b, s):
    pairs = [(m, n) for m in nodes_of(a) for n in nodes_of(b) if m[0] == n[0]]
    if s.kind == "string":
        return subsequence_sum(a, b, s.decay, 5, lambda m, n: m[0] == n[0])
    if s.kind in ("ptk", "uptk"):
        singles = sum(single_delta(m, n, s) for m, n in pairs) * (s.kind == "uptk")
        return sum(partial_delta(m, n, s) for m, n in pairs) - singles
    if s.kind == "shallow-semantic":
        pairs = [(m, n) for m, n in pairs if m[0] != "BOX"]
    words = sum(not m[1] and not n[1] for m, n in pairs) * (s.kind == "sst-bow")
    return sum(production_delta(m, n, s) for m, n in pairs) + s.decay * words


def random_tree(random, depth=4, widest=3, names=("A", "B", "BOX"), words=("a", "b", "null")):
    if depth == 0 or random.random() < 0.2:
        return random.choice(names), [(random.choice(words), [])]
    count = random.randint(1, widest)
    children = [random_tree(random, depth - 1, widest, names, words) for _ in range(count)]
    return random.choice(names), children


def variant_of(tree, random, rate=0.15):
    """The same shape with a few words changed, which is the worst case for mining."""
    name, children = tree
    if not children:
        return (random.choice("uvwxyz") if random.random() < rate else name), []
    return name, [variant_of(child, random, rate) for child in children]
