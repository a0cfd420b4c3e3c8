"""The dependency trees of Croce, Moschitti and Basili (2011), with KeLP's names for the nodes."""

from srltk.formats.records import Record
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.lemmas import kind_of, lemmas_of
from srltk.syntax.tree import escape, parse_tree
from srltk.text.dependencies import Dependencies, top_down

RELATION_TREES = ("grct", "lct")


def lemmatized(record: Record) -> Dependencies:
    tree, arcs = parse_tree(record["tree"]), record["dependencies"]
    lemmas = [
        word if tag.startswith("NNP") else lemmas_of(word, kind_of(tag))[0]
        for word, tag in zip(tree.words, tree.tags, strict=True)
    ]
    heads = [-1 if head == word else head for word, head in enumerate(arcs["heads"])]
    return Dependencies(lemmas, tree.tags, heads, arcs["labels"])


def relation_tree(lemmas: Dependencies, kind: str) -> str:
    """Centred on grammatical relations ("grct") or on words ("lct"). Punctuation is left out."""
    below = lemmas.dependents()
    root, *other_roots = below[-1]
    below[root], below[-1] = sorted(below[root] + other_roots), [root]
    texts = [""] * len(lemmas.words)
    for word in reversed(top_down(below)):
        tag, label = _name(lemmas.tags[word]), _name(lemmas.labels[word].lower())
        lemma = f"LEX##{_name(lemmas.words[word].lower())}::{tag[0].lower()}"
        left = "".join(texts[other] for other in below[word] if other < word)
        right = "".join(texts[other] for other in below[word] if other > word)
        if word != root and (label == "punct" or tag in PUNCTUATION):
            texts[word] = left + right
        elif kind == "grct":
            texts[word] = f"(SYNT##{label}{left}(POS##{tag}({lemma})){right})"
        else:
            texts[word] = f"({lemma}{left}{right}(POS##{tag})(SYNT##{label}))"
    return texts[root]


def example_line(label: str, tree: str) -> bytes:
    """SVM-light gives the label 0 to an example whose class is not known."""
    return f"{'_'.join(label.split()) or 0} |BT| {tree} |ET|\n".encode()


def _name(text: str) -> str:
    return escape("_".join(text.split())).replace("|", "¦") or "_"
