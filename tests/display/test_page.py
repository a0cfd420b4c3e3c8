"""The page of srltk show --html, used in Chromium. Each test runs at both widths."""

import json
import random
from itertools import combinations

from support.commands import lines, srltk
from support.shown import A0, A1, A2, DEEP, SKIPPED, TIME, WRITTEN, argument, flat, record

RIGHT = record(gold=[A0, A1], arguments=[A0, A1])
WRONG = record(gold=[A0, A1], arguments=[A0, A2, TIME])
MANY = [(WRONG if at % 2 else RIGHT) | {"id": f"s:{at}"} for at in range(200)]
NBEST = [
    {"probability": 0.6, "score": 2, "arguments": [A0, A2, TIME]},
    {"probability": 0.3, "score": -1, "arguments": [A1, A0]},
]

# Whether an element's corners are on the screen, with nothing over them.
IN_VIEW = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [[left + 4, top + 4], [right - 4, bottom - 4]]
    .every((corner) => element.contains(document.elementFromPoint(...corner)));
}"""
TEXT_BOXES = """(elements) => elements.map((element) => {
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect().toJSON();
})"""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def unfold(page):
    page.locator("details").evaluate_all("(folds) => folds.forEach((fold) => fold.open = true)")
    page.wait_for_function("[...document.querySelectorAll('details')].every((d) => d.children[1])")


def in_view(page, selector):
    return page.locator(selector).first.evaluate(IN_VIEW)


def test_nothing_is_cut_off(visit):
    address = "https://example.org/" + "long" * 40
    wordy = [argument("A1", (2, 3), meaning="the thing that is sent, " * 6, probability=0.5)]
    nbest = [{"probability": 0.5, "score": -1.5, "arguments": wordy}]
    scored = {"token": 1, "gold": [argument("R-AM-LOC", (0, 1))], "arguments": wordy}
    long = flat(f"I sent {address}", scored | {"nbest": nbest}, {"token": 1, "arguments": wordy})
    page = visit([long | {"id": "x" * 200}, WRITTEN, WRONG])
    unfold(page)
    outside = page.locator("body *:visible:not(svg, svg *)").evaluate_all(
        """(elements) => elements.filter((element) => {
          const { left, right } = element.getBoundingClientRect();
          const spills = element.scrollWidth > element.clientWidth + 1;
          return left < 0 || right > innerWidth || (spills && !element.matches("svg, .scrolls"));
        }).map((element) => element.outerHTML.slice(0, 80))"""
    )
    assert outside == []
    tree = page.locator(".scrolls").first  # only a tree scrolls sideways, and to both its ends
    tree.evaluate("(frame) => { frame.scrollIntoView({ block: 'end' }); frame.scrollLeft = 0 }")
    assert tree.locator(".leaf").first.bounding_box()["x"] >= tree.bounding_box()["x"]


def test_a_new_filter_shows_its_first_match(visit):
    page = visit(MANY)
    changes = [
        (lambda: page.select_option("#errors", "excess"), "s:1"),
        (lambda: page.select_option("#role", "A2"), "s:1"),
        (lambda: page.fill("#search", "talk"), "s:1"),
    ]
    for change, first in changes:
        page.evaluate("scrollTo(0, 3000)")
        change()
        settle(page)
        assert texts(page, ".id")[0] == first
        assert in_view(page, ".id")


def test_back_gives_the_list_that_the_controls_show(visit, tmp_path):
    page = visit(MANY)
    page.fill("#search", "talk")
    page.select_option("#role", "A2")
    page.select_option("#errors", "excess")
    page.locator("#end").scroll_into_view_if_needed()
    page.locator("article").nth(60).scroll_into_view_if_needed()
    listed, position = texts(page, ".id"), page.evaluate("scrollY")
    (elsewhere := tmp_path / "elsewhere.html").write_text("Elsewhere")
    page.goto(elsewhere.as_uri())
    page.go_back()
    controls = [page.input_value(name) for name in ("#search", "#role", "#errors")]
    assert controls == ["talk", "A2", "excess"]
    assert texts(page, "#found") == ["100 of 200 sentences"]
    assert texts(page, ".id") == listed
    page.wait_for_function("(y) => Math.abs(scrollY - y) < 2", arg=position)


def test_matching_arguments_stand_out(visit):
    page = visit([WRONG])

    def standing_out(role, errors):
        page.select_option("#role", role)
        page.select_option("#errors", errors)
        return texts(page, ".match .label"), texts(page, ".dimmed .label")

    assert standing_out("", "missed") == (["A1 missed"], ["A0", "A0", "AM-TMP excess"])
    assert standing_out("", "excess") == (["A2 excess", "AM-TMP excess"], ["A0", "A0"])
    assert standing_out("", "mislabelled")[0] == ["A1 missed", "A2 excess"]
    assert standing_out("A0", "") == (["A0", "A0"], ["A1 missed", "A2 excess", "AM-TMP excess"])
    opacity = "(element) => +getComputedStyle(element).opacity"
    match, dimmed = (page.locator(name).first.evaluate(opacity) for name in (".match", ".dimmed"))
    assert dimmed < match == 1


def _random_records(count):
    """With pieces, repeats, Support, nouns that are their own argument, and a side missing."""
    rng = random.Random(0)
    extents = [[(0, 1)], [(1, 2)], [(2, 4)], [(0, 1), (4, 5)]]

    def arguments():
        roles = rng.choices(["A0", "A1", "AM-TMP", "Support"], k=rng.randrange(4))
        return [argument(role, *rng.choice(extents)) for role in roles]

    for _ in range(count):
        sides = rng.choice([("gold", "arguments")] * 5 + [("gold",), ("arguments",)])
        yield record(auxiliary=rng.random() < 0.3, **{side: arguments() for side in sides})


def test_counts_agree_with_eval_conll(visit):
    records = list(_random_records(40))
    official = srltk("eval-conll", "-", stdin=lines(records)).splitlines()
    rows = {row[0]: row[1:] for row in map(str.split, official) if len(row) == 7}
    del rows["V"]
    page = visit(records)
    unfold(page)
    assert texts(page, "#scores dd") == rows["Overall"]
    assert texts(page, ".roles td") == [cell for row in [*rows.values()][1:] for cell in row]
    for role, (_, excess, missed, *_) in rows.items():
        page.select_option("#role", role.replace("Overall", ""))
        for kind, count in ("excess", excess), ("missed", missed):
            page.select_option("#errors", kind)
            assert len(texts(page, ".match .fault")) == int(count), (role, kind)

    scores = json.loads(srltk("eval-conll", "--json", "-", stdin=lines(records)))
    wrong_roles = scores["classification"]["excess"]
    assert texts(page, "#kinds button")[0] == str(wrong_roles)
    page.locator("#kinds button").first.click()
    assert texts(page, ".match .fault").count("excess") == wrong_roles
    assert texts(page, ".match .fault").count("missed") == wrong_roles


def test_scores_are_rounded_as_in_eval_conll(visit):
    records = [record(gold=[A0], arguments=[A0])] + [record(gold=[A0], arguments=[])] * 31
    assert " 3.12 " in srltk("eval-conll", "-", stdin=lines(records))
    assert texts(visit(records), "#scores dd")[4] == "3.12"


def test_a_long_tree_opens_at_its_predicate(visit):
    deep = "".join(f"(S (NN word{at}) " for at in range(60)) + "(NN end)" + ")" * 60
    predicate = {"token": 40, "arguments": [argument("A0", (39, 40))]}
    page = visit([{"tree": deep, "predicates": [predicate]}])
    page.click(".tree summary")
    page.wait_for_selector("svg")
    assert texts(page, "svg .predicate") == ["word40"]
    assert in_view(page, "svg .predicate")


def test_the_nbest_list_marks_the_right_labelling_or_its_absence(visit):
    page = visit(
        record(gold=gold, arguments=NBEST[0]["arguments"], nbest=NBEST, choice=0)
        for gold in ([A0, A1], [A1])
    )
    assert texts(page, ".nbest summary") == [
        "2 best: no. 2 is right",
        "2 best: the right labelling is not among them",
    ]
    unfold(page)
    assert texts(page, ".right td") == ["2", "0.300", "-1.00", "100", "A0 PaulA1 a talk✓ right"]
    assert texts(page, ".chosen td:first-child") == ["1", "1"]


def test_a_gold_predicate_without_an_answer_is_an_error(visit):
    page = visit([RIGHT, record(gold=[A0, A1]), record(gold=[])])
    for kind in "any", "unanswered":
        page.select_option("#errors", kind)
        assert texts(page, ".badge") == ["no answer, 2 missed", "no answer"]
    page.select_option("#errors", "missed")
    assert texts(page, ".match .label") == ["A0 missed", "A1 missed"]


def test_a_corpus_that_nothing_has_answered_has_no_errors(visit):
    page = visit([record(gold=[A0, A1]), record(gold=[])], "#errors=missed")
    assert texts(page, ".label") == ["A0", "A1"]
    assert texts(page, "h3") == ["gives"]
    assert not page.locator("#errors, #scores, .error").filter(visible=True).count()


def test_search_highlights_whole_words(visit):
    sentences = "The art of war", "A party started", "Artists do n't pay [ much ]"
    named = [flat(sentence) | {"id": f"article:{at}"} for at, sentence in enumerate(sentences)]
    page = visit([*named, RIGHT, WRITTEN])
    for typed, marked in [
        ("ART", ["art"]),  # not party, started, Artists, or the ids
        ("artis", ["Artis"]),  # no whole word matches
        ("art of", ["art", " ", "of"]),
        ("don't", ["do", " ", "n't"]),
        ("didn't", ["did", "n’t"]),
        ("[ much", ["[", " ", "much"]),
        ("give", ["gives"]),
        ("article:1", ["article:1"]),
    ]:
        page.fill("#search", typed)
        assert texts(page, ":is(h2, .id) mark") == marked
        assert texts(page, "#found") == ["1 of 5 sentences"]
    page.fill("#search", ".*")
    assert texts(page, "#end") == ["No sentence matches."]


def test_focus_stays_in_view(visit):
    page = visit(MANY[:8], trees=True)
    page.wait_for_selector("svg")
    page.focus("#errors")
    for key in ["Tab"] * 16 + ["Shift+Tab"] * 21:
        page.keyboard.press(key)
        assert page.evaluate(f"({IN_VIEW})(document.activeElement)"), key


def test_labels_of_short_arguments_do_not_collide(visit):
    roles = "R-AM-LOC", "AM-MOD", "AM-NEG", "A0", "AM-DIS"
    gold = [argument(role, (at, at + 1)) for at, role in enumerate(roles)]
    answer = [argument(role, (at, at + 2), probability=0.5) for at, role in enumerate(roles)]
    page = visit([flat("I a i I a i go", {"token": 6, "gold": gold, "arguments": answer})])
    unfold(page)
    boxes = page.locator(".label, .column:not(.key) .word, svg text").evaluate_all(TEXT_BOXES)
    assert len(texts(page, ".label")) == len(texts(page, "svg g text")) == 10
    for a, b in combinations(boxes, 2):
        width = min(a["right"], b["right"]) - max(a["left"], b["left"])
        height = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(width, height) <= 0, (a, b)


def test_own_text_is_shown_as_written_with_meanings(visit):
    page = visit([WRITTEN, SKIPPED, {"tree": "(())"}, DEEP])
    assert texts(page, "h2")[:2] == [WRITTEN["text"], SKIPPED["text"]]
    assert texts(page, ".heading > *") == ["pick … up", "lift", "pick_up.04", "confidence 0.87"]
    assert texts(page, ".arguments dt") == ["A0 lifter", "AM-NEG negation", "A1 thing lifted"]
    assert texts(page, ".arguments dd")[::2] == ["Zoë", "n’t", "“the <b>\n  box” (mine)"]
    assert texts(page, "p.note") == [
        "not labelled: it is too long",
        "not labelled: the parse failed",
        "the tree is not drawn: it is over 100 nodes deep",
    ]
    assert texts(page, "#size p") == ["Not shown: 2 auxiliary or without arguments"]
    page.hover(".arguments")
    assert texts(page, "h2 [data-family=A0]") == ["Zoë"]


def test_a_long_page_is_filtered_whole_and_built_in_batches(visit):
    page = visit([RIGHT] * 1999 + [WRONG | {"id": "last"}])
    assert page.locator("article").count() == 40
    page.keyboard.press("End")
    page.locator("article").nth(79).wait_for()
    page.select_option("#errors", "any")
    assert texts(page, ".id") == ["last"]


def test_words_stay_text(visit):
    words = ["</script><i>", "<!--<script>", "<img src=x>", "&amp;$data", "東京\u2028"]
    odd = [argument("<i>", (0, 1), meaning="<i>")]
    names = dict.fromkeys(["lemma", "roleset", "sense"], "<i>")
    nbest = [{"probability": 1, "arguments": odd}]
    listed, scored = record(arguments=odd, **names), record(gold=odd, arguments=odd, nbest=nbest)
    extra = {"id": "<i>", "words": words, "skipped_because": "<i>"}
    page = visit([listed | extra, scored | extra], "#search=<i>")
    unfold(page)
    assert page.locator("i, img").count() == 0
    assert texts(page, "h2") == [" ".join(words)] * 2
    assert texts(page, ".leaf") == words * 2
