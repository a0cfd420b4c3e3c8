// A sentence's card, with a section for each predicate.

/** The marks' pieces in rows. Each takes the first row where it overlaps no other. */
function lanesOf(marks) {
  const lanes = [];
  for (const mark of marks) {
    mark.spans.forEach(([start, end], index) => {
      let lane = lanes.find((pieces) => pieces.every((other) => other.end <= start || end <= other.start));
      if (!lane) lanes.push((lane = []));
      lane.push({ mark, start, end, isFirst: !index, role: (index ? "C-" : "") + mark.role });
    });
  }
  return lanes;
}

function pieceLabel({ mark, role, isFirst }) {
  const notes = [["meaning", mark.meaning], ["probability", fixed(mark.probability, 2)], ["fault", mark.error]];
  return span("label", html("b", {}, role),
    notes.flatMap(([name, text]) => (isFirst && text ? [" ", span(name, text)] : [])));
}

/**
 * Gold above the words and the answer below, in columns that wrap like text. A label lies within
 * its column, so that none can collide; the column takes in more words until the label fits.
 */
function comparisonView({ words }, predicate) {
  const above = lanesOf(predicate.gold).reverse();
  const below = lanesOf(predicate.answer ?? []);
  const pieces = [...above, ...below].flat();
  const cuts = new Set([words.length, ...pieces.flatMap(({ start, end }) => [start, end])]);
  const columns = [];
  for (let start = 0, end = 1; start < words.length; start = end++) {
    const labels = new Map(pieces.filter((piece) => piece.start === start).map((piece) => [piece, pieceLabel(piece)]));
    const needed = Math.max(0, ...[...labels.values()].map((label) => textWidth(label.textContent, "600 11.5px")));
    while (!cuts.has(end) && textWidth(words.slice(start, end).join(" "), "15px") < needed + 8) end++;
    const cell = (side) => (lane) => {
      const piece = lane.find((each) => each.start <= start && start < each.end);
      if (!piece) return html("div", { class: "lane blank" });
      const ends = [piece.start === start && "first", piece.end === end && "last"];
      return html("div", styled(piece.mark, predicate, "lane", side, ...ends), labels.get(piece));
    };
    const shown = words.slice(start, end).flatMap((word, index) =>
      [index && " ", covers(predicate, start + index) ? html("b", {}, word) : word]);
    columns.push(html("div", { class: "column" },
      above.map(cell("gold")), html("div", { class: "word" }, shown), below.map(cell("answer"))));
  }
  const names = (lanes, name) => lanes.map(() => html("div", { class: "lane" }, name));
  const key = html("div", { class: "column key" },
    names(above, "gold"), html("div", { class: "word" }, "\u00a0"), names(below, "predicted"));
  return html("div", { class: "words" }, key, columns);
}

/** With no gold to compare, a list reads better: who did what to whom. */
function argumentsView(predicate, search) {
  return html("dl", { class: "arguments" }, predicate.answer.map((mark) =>
    html("div", styled(mark, predicate),
      html("dt", {}, html("b", {}, mark.role), " ", mark.meaning),
      highlighted(html("dd", {}, mark.text), search.pattern),
      html("dd", { class: "probability", title: "Probability" }, fixed(mark.probability, 2)))));
}

function nbestTable({ nbest, choice }) {
  const chip = (mark) => html("span", { class: classes("chip", mark.error && "error"), "data-family": mark.family },
    html("b", {}, mark.role), " ", mark.text, mark.error && span("fault", " ✗"));
  const columns = [
    ["No.", (_, rank) => String(rank + 1)],
    ["Probability", (entry) => fixed(entry.probability, 3)],
    ["Re-ranker", (entry) => fixed(entry.score, 2)],
    ["F1", (entry) => fixed(entry.f1, 0)],
  ].filter(([, cell]) => nbest.some(cell));
  return html("table", {},
    html("tr", {}, columns.map(([heading]) => html("th", {}, heading)), html("th", { class: "labelling" }, "Arguments")),
    nbest.map((entry, rank) => html("tr", { class: classes(entry.right && "right", rank === choice && "chosen") },
      columns.map(([, cell]) => html("td", {}, cell(entry, rank))),
      html("td", { class: "labelling" },
        entry.marks.length ? entry.marks.map(chip) : span("chip", "no arguments"),
        rank === choice && span("badge", "chosen"),
        entry.right && span("badge good", "✓ right")))));
}

function nbestView(predicate) {
  const { nbest, gold } = predicate;
  const right = nbest.findIndex((entry) => entry.right);
  const verdict = right < 0 ? "the right labelling is not among them" : `no. ${right + 1} is right`;
  return folded("nbest", `${nbest.length} best${gold ? `: ${verdict}` : ""}`, () => nbestTable(predicate));
}

function verdicts(predicate) {
  if (!predicate.gold) return span("badge", "not scored");
  const errors = marksOf(predicate).filter((mark) => !rolesApart.includes(mark.role)).map((mark) => mark.error);
  const faults = ["excess", "missed"].filter((kind) => errors.includes(kind))
    .map((kind) => `${errors.filter((error) => error === kind).length} ${kind}`);
  if (isUnanswered(predicate)) faults.unshift("no answer");
  return faults.length ? span("badge bad", faults.join(", ")) : span("badge good", "correct");
}

function predicateView(sentence, predicate, search) {
  const { text, lemma, roleset, goldRoleset, sense, kind, confidence, gold, nbest } = predicate;
  const hasArguments = marksOf(predicate).length > 0;
  const notes = [
    roleset ?? goldRoleset ?? lemma,
    roleset && goldRoleset && roleset !== goldRoleset && `gold ${goldRoleset}`,
    kind !== "verb" && kind,
    gold && !hasArguments && "no arguments",
  ];
  return html("section", {},
    html("div", { class: "heading" },
      html("h3", {}, text),
      sense && span("sense", sense),
      span("note", notes.filter(Boolean).join(" · ")),
      scores && verdicts(predicate),
      confidence !== null && span("note confidence", `confidence ${fixed(confidence, 2)}`)),
    hasArguments && (gold ? comparisonView(sentence, predicate) : argumentsView(predicate, search)),
    html("div", { class: "folds" }, nbest.length && nbestView(predicate), treeView(sentence, predicate)));
}

/** The sentence as written, and an element for each of its words. */
function writingView({ text, words, gaps, predicates }, search) {
  const tokens = words.map((word, token) => {
    const own = predicates.filter((predicate) => covers(predicate, token));
    return html(own.some(search.names) ? "mark" : "span", { class: own.length ? "predicate" : "" }, word);
  });
  const heading = html("h2", { dir: "auto" }, gaps.flatMap((gap, token) => [gap, tokens[token]]));
  if (heading.textContent !== text) heading.replaceChildren(text); // the record has no offsets
  return [highlighted(heading, search.pattern), tokens];
}

function sentenceView(sentence, search) {
  const [heading, tokens] = writingView(sentence, search);
  const tint = (marks) => tokens.forEach((word, token) => {
    const mark = marks.find((each) => covers(each, token));
    if (mark) word.dataset.family = mark.family;
    else delete word.dataset.family;
  });
  const sections = sentence.predicates.filter(predicateMatches).map((predicate) => {
    const section = predicateView(sentence, predicate, search);
    // A list does not say where in the sentence its arguments are.
    section.addEventListener("pointerenter", () => tint(predicate.gold ? [] : marksOf(predicate)));
    section.addEventListener("pointerleave", () => tint([]));
    return section;
  });
  return html("article", {},
    sentence.id && html("p", { class: "id" }, search.isId(sentence.id) ? html("mark", {}, sentence.id) : sentence.id),
    heading,
    sentence.note && html("p", { class: "note" }, sentence.note),
    sections.length ? sections : html("div", { class: "folds" }, treeView(sentence)));
}

