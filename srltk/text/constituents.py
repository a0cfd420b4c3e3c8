"""Dependencies to trees in the manner of the Penn Treebank (Bies et al. 1995).

Each word, from the bottom up, makes one phrase of itself and its dependents' phrases.
"""

from srltk.syntax.heads import PUNCTUATION
from srltk.text.dependencies import Dependencies, top_down
from srltk.text.phrases import Brackets, Phrase
from srltk.text.repairs import SUBJECTS, repaired

_AUXILIARIES = frozenset({"aux", "auxpass"})
_PREMODIFIERS = frozenset({"amod", "compound", "nmod", "nummod", "det", "predet", "quantmod"})
_FUNCTION_WORDS = _AUXILIARIES | {"cc", "preconj", "case", "mark", "punct"}
_NOMINALS = SUBJECTS | {"dobj", "pobj", "attr", "dative", "appos", "poss", "npadvmod"}
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_CLAUSES = frozenset({"S", "SQ", "SINV", "SBAR", "SBARQ"})
_WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
_CATEGORIES = {
    tag: category
    for category, tags in {
        "VP": "VB VBD VBG VBN VBP VBZ MD",
        "ADJP": "JJ JJR JJS AFX",
        "ADVP": "RB RBR RBS RP WRB",
        "PP": "IN TO",
        "INTJ": "UH",
        "LST": "LS",
    }.items()
    for tag in tags.split()
}


def tree_of(sentence: Dependencies) -> str:
    """The words must be spelt as in a tree."""
    return _Conversion(sentence).tree()


class _Conversion:
    def __init__(self, sentence: Dependencies) -> None:
        self.sentence = repaired(sentence)
        self.words, self.tags, self.heads, self.labels = self.sentence
        self.brackets = Brackets(sentence.words, self.tags)
        self.node, self.leaves = self.brackets.phrase, self.brackets.leaves
        self.phrases = self.leaves.copy()
        self.wh: set[int] = set()

    def tree(self) -> str:
        heads, tags = self.heads, self.tags
        below = self.sentence.dependents()
        # Ranks skip punctuation. A word's phrase covers the ranks from `first` to `last`.
        first, rank = [], 0
        for tag in tags:
            first.append(rank)
            rank += tag not in PUNCTUATION
        last = first.copy()
        placed: list[list[int]] = [[] for _ in below]
        for word in reversed(top_down(below)):
            dependents, above = placed[word], placed[heads[word]]
            if tags[word] in PUNCTUATION:
                above += dependents
                continue
            above.append(word)
            left: list[int] = []
            right: list[int] = []
            if dependents:
                dependents.sort()
                # Arcs may cross. A dependent cut off from its head goes to the next head up.
                for other in reversed(dependents):
                    if last[other] == first[word] - 1:
                        first[word] = first[other]
                        left.append(other)
                    elif other < word:
                        above.append(other)
                for other in dependents:
                    if first[other] == last[word] + 1:
                        last[word] = last[other]
                        right.append(other)
                    elif other > word:
                        above.append(other)
                left.reverse()
            self.phrases[word] = self._phrase(word, left, right)
        tops = self._of(sorted(placed[-1])) or self.leaves[:1]
        if len(tops) > 1 or tops[0] is self.leaves[tops[0].start]:
            tops = [self.node("S" if len(tops) > 1 else "X", tops)]
        return self.brackets.widened(tops[0], 0, len(tags)).text

    def _of(self, words: list[int]) -> list[Phrase]:
        return [self.phrases[word] for word in words]

    def _phrase(self, word: int, left: list[int], right: list[int]) -> Phrase:
        tag, label, labels = self.tags[word], self.labels[word], self.labels
        if tag in _WH_TAGS:
            self.wh.add(word)
        if not left and not right and self._stays_bare(word):
            return self.leaves[word]
        category = _CATEGORIES.get(tag, "NP")
        if label in ("prep", "agent"):
            category = "PP"
        elif label in _PREMODIFIERS or label == "acomp":
            category = "ADJP" if category == "VP" else category
        elif category == "VP" or any(labels[other] in SUBJECTS for other in left):
            return self._clause(word, left, right)
        elif label in _NOMINALS and not (category == "PP" and right):
            category = "NP"
        elif label == "prt":
            category = "PRT"
        elif label == "advmod" and not (category == "PP" and right):
            category = "ADVP"
        elif label in ("cc", "preconj"):
            category = "CONJP"
        if self.wh and not self.wh.isdisjoint(left + right[: category == "PP"]):
            self.wh.add(word)
        if category == "NP":
            return self._noun_phrase(word, left, right)
        own, joined, shared = self._conjuncts(right)
        phrase = self.node(category, [*self._of(left), self.leaves[word], *self._of(own)])
        return self.node(category, [phrase, *self._of(joined + shared)]) if joined else phrase

    def _stays_bare(self, word: int) -> bool:
        label = self.labels[word]
        return (
            label in _PREMODIFIERS
            or label in _FUNCTION_WORDS
            or (label == "neg" and self.words[word] != "never")
            or (label == "poss" and self.tags[word] in ("PRP$", "WP$"))
            or (label == "pcomp" and self.tags[word] in ("IN", "TO"))
            or (label == "advmod" and self.tags[self.heads[word]][:2] in ("JJ", "RB", "CD"))
        )

    def _conjuncts(self, right: list[int]) -> tuple[list[int], list[int], list[int]]:
        """A word's own dependents, then the conjunctions and conjuncts, then what all share."""
        labels = [self.labels[other] for other in right]
        if "conj" not in labels:
            return right, [], []
        start, end = labels.index("conj"), len(labels) - labels[::-1].index("conj")
        if "cc" in labels[:start]:
            start = labels.index("cc")
        return right[:start], right[start:end], right[end:]

    def _noun_phrase(self, word: int, left: list[int], right: list[int]) -> Phrase:
        labels, label = self.labels, self.labels[word]
        category = "NML" if label in _PREMODIFIERS else "NP"
        base = [*self._of(left), self.leaves[word]]
        if self.tags[word] == "CD" and left:
            if label in ("nummod", "quantmod"):
                category = "QP"
            elif any(labels[other] == "quantmod" for other in left):
                base = [self.node("QP", base)]
        if not right:
            return self.node(category, base)
        if labels[right[-1]] == "case":
            return self.node("NP", base + self._of(right))
        own, joined, shared = self._conjuncts(right)
        while own and labels[own[0]] in ("nummod", "case"):
            base.append(self.phrases[own[0]])
            own = own[1:]
        if joined and not own and all(p.end - p.start == 1 for p in self._of(joined)):
            base += [self.leaves[other] for other in joined]
            joined = []
        phrase = self.node(category, base)
        for more in (own, joined, shared):
            if more:
                phrase = self.node(category, [phrase, *self._of(more)])
        return phrase

    def _clause(self, verb: int, left: list[int], right: list[int]) -> Phrase:
        labels, label, node = self.labels, self.labels[verb], self.node
        own, joined, shared = self._conjuncts(right)
        joined, clauses = self._split_at_clause(joined)
        if clauses:
            clauses, shared = clauses + shared, []
        subjects = [at for at, other in enumerate(left) if labels[other] in SUBJECTS]
        after_subject = subjects[-1] + 1 if subjects else 0
        auxiliaries = [at for at, other in enumerate(left) if labels[other] in _AUXILIARIES]
        cut = next((at for at in auxiliaries if at >= after_subject), len(left))
        front, inner = left[:cut], left[cut:]

        category = "S"
        late = [at for at, other in enumerate(own) if labels[other] in SUBJECTS]
        is_question = self.words[-1].startswith("?")
        if late and not subjects:
            category = "SQ" if is_question else "SINV"
            if is_question:
                body = [*self._of(inner), self.leaves[verb], *self._of(own + joined + shared)]
            else:
                body = [self._verb_phrase(verb, inner, own[: late[0]], [], [])]
                body += self._of(own[late[0] :] + joined + shared)
        else:
            if auxiliaries and auxiliaries[0] < after_subject:
                category = "SQ" if is_question else "SINV"
            body = [self._verb_phrase(verb, inner, own, joined, shared)]

        opener = self._opener(verb, front)
        if not subjects and not opener and not clauses and category == "S":
            is_infinitive = bool(inner) and self.tags[inner[0]] == "TO"
            if label == "conj" or (label == "acl" and not is_infinitive):
                if not front:
                    return body[0]
                return node("VP", self._of(front) + body)
        clause = node(category, self._of(front[opener:]) + body)
        if clauses and not (opener and self.phrases[clauses[-1]].label.startswith("SBAR")):
            clause, clauses = node("S", [clause, *self._of(clauses)]), []
        if opener:
            category = (
                "SBARQ" if category == "SQ" or (self.heads[verb] < 0 and is_question) else "SBAR"
            )
            clause = node(category, [*map(self._as_opener, front[:opener]), clause])
        elif label == "relcl" or (label == "ccomp" and self._is_reported(verb, inner)):
            clause = node("SBAR", [clause])
        return node(clause.label, [clause, *self._of(clauses)]) if clauses else clause

    def _split_at_clause(self, joined: list[int]) -> tuple[list[int], list[int]]:
        """Conjuncts that share the subject, and those from the first that has its own."""
        for at, other in enumerate(joined):
            if self.labels[other] == "conj" and self.phrases[other].label in _CLAUSES:
                at -= at > 0 and self.labels[joined[at - 1]] == "cc"
                return joined[:at], joined[at:]
        return joined, []

    def _verb_phrase(
        self, verb: int, inner: list[int], own: list[int], joined: list[int], shared: list[int]
    ) -> Phrase:
        """A VP for the verb and one for each auxiliary. Conjuncts join the one of their form."""
        node, labels = self.node, self.labels
        level = verb
        if joined:
            form = self._form(self.phrases[joined[-1]].start)
            chain = [verb, *(other for other in reversed(inner) if labels[other] in _AUXILIARIES)]
            level = next((other for other in chain if self._form(other) == form), verb)
        category = _CATEGORIES.get(self.tags[verb], "NP")
        phrase = node(category, [self.leaves[verb], *self._of(own)])
        waiting: list[Phrase] = []
        for other in [verb, *reversed(inner)]:
            if other != verb:
                waiting.insert(0, self.phrases[other])
                if labels[other] in _AUXILIARIES:
                    phrase, waiting = node("VP", [*waiting, phrase]), []
            if joined and other == level:
                phrase = node("VP", [phrase, *self._of(joined + shared)])
        return phrase

    def _form(self, word: int) -> str:
        """The form of the first verb from this word on."""
        tag = next((tag for tag in self.tags[word:] if tag[:2] in ("VB", "MD", "TO")), "")
        return "finite" if tag in _FINITE else tag

    def _opener(self, verb: int, front: list[int]) -> int:
        """How many of the dependents before the verb stand outside its clause, in an SBAR."""
        for at in reversed(range(len(front))):
            other = front[at]
            if self.labels[other] == "mark" or other in self.wh:
                return at + 1
            if at == 0 and self.words[other] == "that" and self.labels[verb] == "relcl":
                return 1
        return 0

    def _as_opener(self, word: int) -> Phrase:
        phrase = self.phrases[word]
        if self.labels[word] == "mark" or not (word in self.wh or self.words[word] == "that"):
            return phrase
        if phrase is self.leaves[word]:
            return self.node("WHADVP" if self.tags[word] == "WRB" else "WHNP", [phrase])
        return phrase._replace(label=f"WH{phrase.label}", text=f"(WH{phrase.text[1:]}")

    def _is_reported(self, verb: int, inner: list[int]) -> bool:
        """As in "said [it rained]", but not "[It rained], she said" or "made [it rain]"."""
        head = self.heads[verb]
        return (
            head < verb
            and self.tags[inner[0] if inner else verb] in _FINITE
            and "``" not in self.tags[head:verb]
        )
