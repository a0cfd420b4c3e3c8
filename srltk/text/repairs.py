"""Dependencies made ready for the treebank's phrases, and the parser's usual slips mended."""

from srltk.text.dependencies import Dependencies
from srltk.text.spelling import CODE, EMOJI

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})


def repaired(sentence: Dependencies) -> Dependencies:
    words, tags, heads, labels = sentence
    sentence = Dependencies([word.lower() for word in words], [*tags], [*heads], [*labels])
    sentence.tags[:] = [
        tag if word.isalpha() and tag != "_SP" else _tag_of_symbols(word, tag)
        for word, tag in zip(words, tags, strict=True)
    ]
    _flatten_coordination(sentence)
    return sentence


def _tag_of_symbols(word: str, tag: str) -> str:
    if CODE.fullmatch(word):
        return "NN"
    return "NFP" if EMOJI.fullmatch(word) or tag == "_SP" else tag


def _flatten_coordination(sentence: Dependencies) -> None:
    """In "a, b and c" each conjunct hangs from the one before. Hang them all from the first."""
    _, _, heads, labels = sentence
    if "conj" not in labels:
        return
    clauses = {heads[word] for word, label in enumerate(labels) if label in SUBJECTS}
    for word, head in enumerate(heads):
        is_chained = labels[word] == labels[head] == "conj" and 0 <= heads[head] < head < word
        if is_chained and (word in clauses or head not in clauses):
            for other in range(head + 1, word + 1):
                if heads[other] == head and (other == word or labels[other] == "cc"):
                    heads[other] = heads[head]
