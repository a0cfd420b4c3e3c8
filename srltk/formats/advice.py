"""What to tell someone who gives a reader a file of another format, going by its first line."""

import re

_RECIPE = "docs/formats.md shows how to get the trees out"
_ADVICE = {
    r'\{.*"tree"\s*:': "this is a record, which --from jsonl reads",
    r'\{.*"verbs"\s*:': "this is AllenNLP's output, which only eval-conll reads",
    r'\{.*"(trees|parse|sentences)"\s*:': f"this is a parser's JSON; {_RECIPE}",
    r"\{\s*$": f"a record takes exactly one line; if this is CoreNLP's JSON, {_RECIPE}",
    r"\[\s*(\{|$)": "this is a JSON array; records are one to a line, as from jq -c '.[]'",
    r".*\|BT\|": "this is an SVM-light-TK line, which svm_learn and svm_classify read",
    r"\(\s*+[^\s(]*+\s*+(\(|$)": "this is a tree, which 'srltk convert --from brackets' reads",
    r"Document: ID=|Sentence #\d+ \(": f"this is CoreNLP's report; {_RECIPE}",
    r"\d+[ \t]\S*\d$": f"this looks like BLLIP's n-best list; {_RECIPE}",
    r"# (sent_id|text|newdoc|newpar|global\.columns|generator)\b|1(-\d)?(\t[^\t*]+){9}": (
        "this is CoNLL-U or CoNLL-2009, and roles on dependencies are not read; --from ewt has "
        f"English Universal PropBank's as spans, and for Stanza's output {_RECIPE}"
    ),
    r"#begin document|\S+\s+-?\d+\s+0\s+\S+\s+\S+\s+\S*\*": (
        "these are CoNLL-2012 columns, which 'srltk convert --from conll2012' reads; "
        "for scoring, add --to props"
    ),
    r"\S+\.mrg\s+\d+\s+\d+\s": "these are pointers for 'srltk convert --from propbank' or nombank",
    r"(?!.*(\(\w+\*|\s\*(\s|$)|\t| {3})).*?[^\W\d]{2},? [^\W\d]": (
        "this looks like plain text, which 'srltk label --from text' and 'srltk parse' read"
    ),
}


def advice_for(line: str) -> str:
    """Only for a line that its reader has refused: the signs are too weak to choose a reader."""
    start = line.strip()
    found = (advice for sign, advice in _ADVICE.items() if re.match(sign, start))
    return next(
        found, "'srltk convert --help' lists the formats, and 'label --from text' reads text"
    )
