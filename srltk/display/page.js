"use strict";

const BATCH = 40; // sentences added at a time
const LEVEL = 38; // pixels between the levels of a tree

const byId = (id) => document.getElementById(id);
const { sentences, title, scores } = JSON.parse(byId("data").textContent);
const predicates = sentences.flatMap((sentence) => sentence.predicates);
const filters = { search: byId("search"), role: byId("role"), errors: byId("errors") };
let waiting = []; // sentences that pass the filters and are not on the page yet

// Building elements. A string child becomes a text node, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const fixed = (value, digits) => (typeof value === "number" ? value.toFixed(digits) : "");
const marksOf = (predicate) => [...(predicate.gold ?? []), ...(predicate.answer ?? [])];
const isScored = (predicate) => predicate.gold && predicate.answer;

function styled(mark, ...classes) {
  classes.push(mark.error && "error", !markPasses(mark) && "dimmed");
  return { class: classes.filter(Boolean).join(" "), "data-family": mark.family };
}

function folded(summary, build) {
  const details = html("details", {}, html("summary", {}, summary));
  const open = () => details.append(html("div", { class: "scrolls" }, build()));
  details.addEventListener("toggle", open, { once: true });
  return details;
}

// Spans above and below the words

/** Rows of cells, one cell per word. A span takes the first row where it fits. */
function lanes(marks, words, side) {
  const rows = [[]];
  for (const mark of marks) {
    mark.spans.forEach(([start, end], piece) => {
      let row = rows.find((cells) => !cells.slice(start, end).some(Boolean));
      if (!row) rows.push((row = []));
      for (let token = start; token < end; token++) {
        const ends = [token === start && "first", token === end - 1 && "last"];
        row[token] = html("div", styled(mark, "lane", side, ...ends));
      }
      const label = spanLabel(mark, piece);
      row[start].append(label);
      if (end - start > 1) {
        // The label runs on under the next words; the last of them widens if it needs more room.
        const room = words.slice(start, end - 1).join(" ").length;
        label.classList.add("overhanging");
        row[end - 1].style.minWidth = `${Math.max(0, label.textContent.length + 2 - room)}ch`;
      }
    });
  }
  return rows;
}

function spanLabel(mark, piece) {
  const label = html("span", { class: "label" }, (piece ? "C-" : "") + mark.role);
  if (!piece && mark.probability !== null) label.append(html("small", {}, fixed(mark.probability, 2)));
  if (!piece && mark.error) label.append(html("em", {}, mark.error));
  return label;
}

function spansView({ words }, { gold, answer, token }) {
  const above = gold ? lanes(gold, words, "gold").reverse() : [];
  const below = answer ? lanes(answer, words, "answer") : [];
  const blank = (text) => html("div", { class: "lane" }, text);
  const key = html("div", { class: "column key" },
    above.map(() => blank("gold")),
    html("div", { class: "word" }),
    below.map(() => blank("predicted")));
  const columns = words.map((word, index) => html("div", { class: "column" },
    above.map((row) => row[index] ?? blank()),
    html("div", { class: index === token ? "word predicate" : "word" }, word),
    below.map((row) => row[index] ?? blank())));
  return html("div", { class: "words" }, key, columns);
}

// The n-best list

function nbestView({ words }, { nbest, choice }) {
  const chip = (mark) => html("span", styled(mark, "chip"),
    html("b", {}, mark.role),
    mark.spans.map(([start, end]) => words.slice(start, end).join(" ")).join(" … "),
    mark.error && html("em", { title: mark.error }, "✗"));
  const chosen = html("span", { class: "badge", "data-family": "A0" }, "chosen");
  const columns = [
    ["Rank", (_, rank) => String(rank + 1)],
    ["Probability", (entry) => fixed(entry.probability, 3)],
    ["Re-ranker", (entry) => fixed(entry.score, 2)],
    ["F1", (entry) => fixed(entry.f1, 0)],
    ["", (_, rank) => rank === choice && chosen],
    ["Arguments", (entry) => (entry.marks.length ? entry.marks.map(chip) : "none")],
  ].filter(([, cell]) => nbest.some(cell));
  return html("table", {},
    html("tr", {}, columns.map(([heading]) => html("th", {}, heading))),
    nbest.map((entry, rank) => html("tr", { class: rank === choice ? "chosen" : "" },
      columns.map(([, cell]) => html("td", {}, cell(entry, rank))))));
}

// The tree

function treeView({ tree, words }, { gold, answer, token } = {}) {
  if (typeof tree === "string") return html("p", { class: "none" }, tree);
  const nodes = [];
  for (const [label, parent, start, end, left, right] of tree) {
    const above = nodes[parent];
    const y = above ? above.y + LEVEL : 20;
    nodes.push({ label, above, start, end, left, right, x: (left + right) / 2, y });
  }
  const tags = [];
  for (const node of nodes) tags[node.start] = node; // in pre-order, a word's tag comes last
  const floor = Math.max(...tags.map((tag) => tag.y)) + LEVEL;
  const edge = (from, x, y) => svg("line", { x1: from.x, y1: from.y + 5, x2: x, y2: y - 14 });

  // A span that matches no node is boxed around its words alone.
  const highlight = (mark, row) => mark.spans.map(([start, end], piece) => {
    const top = (nodes.find((node) => node.start === start && node.end === end)?.y ?? floor) - 15;
    const x = tags[start].left + 1;
    const width = tags[end - 1].right - 1 - x;
    const label = (piece ? "C-" : "") + mark.role + (row ? " missed" : "");
    return svg("g", styled(mark, row && "missed"),
      svg("rect", { x, y: top, width, height: floor - top + 24 + 16 * row, rx: 6 }),
      svg("text", { x: x + width / 2, y: floor + 18 + 16 * row }, label));
  });
  const missed = (gold ?? []).filter((mark) => mark.error === "missed");
  const width = nodes[0].right + 40;
  const height = floor + (missed.length ? 44 : 28);
  return svg("svg", { width, height, viewBox: `-20 0 ${width} ${height}`, role: "img" },
    (answer ?? gold ?? []).flatMap((mark) => highlight(mark, 0)),
    missed.flatMap((mark) => highlight(mark, 1)),
    nodes.map((node) => node.above && edge(node.above, node.x, node.y)),
    nodes.map(({ x, y, label }) => svg("text", { x, y }, label)),
    tags.map((tag) => edge(tag, tag.x, floor)),
    tags.map(({ x }, index) =>
      svg("text", { x, y: floor, class: index === token ? "leaf predicate" : "leaf" }, words[index])));
}

// Sentences

function verdict(predicate) {
  const errors =
    predicate.answer.filter((mark) => mark.error).length +
    predicate.gold.filter((mark) => mark.error === "missed").length;
  return html("span", { class: errors ? "badge error" : "badge", "data-family": "A1" },
    errors ? count(errors, "error") : "correct");
}

function predicateView(sentence, predicate) {
  const { lemma, token, kind, nbest, choice } = predicate;
  const chosen = Number.isInteger(choice) ? `; the re-ranker chose no. ${choice + 1}` : "";
  return html("section", {},
    html("h3", {}, lemma ?? sentence.words[token],
      html("span", { class: "kind" }, kind),
      isScored(predicate) && verdict(predicate)),
    spansView(sentence, predicate),
    nbest.length && folded(`${nbest.length} best${chosen}`, () => nbestView(sentence, predicate)),
    folded("Tree", () => treeView(sentence, predicate)));
}

function sentenceView(sentence) {
  return html("article", {},
    html("span", { class: "id" }, sentence.id),
    html("h2", {}, sentence.words.join(" ") || "(failed parse)"),
    sentence.predicates.filter(predicatePasses).map((each) => predicateView(sentence, each)),
    !sentence.predicates.length && folded("Tree", () => treeView(sentence)));
}

// Filters

function markPasses({ role, error }) {
  const wanted = filters.errors.value;
  const errorPasses = !wanted || (wanted === "any" ? error : error === wanted);
  return errorPasses && (!filters.role.value || role === filters.role.value);
}

const filtersMarks = () => filters.role.value || filters.errors.value;
const predicatePasses = (predicate) => !filtersMarks() || marksOf(predicate).some(markPasses);

function sentencePasses({ id, words, predicates }) {
  const text = [id, ...words, ...predicates.map((predicate) => predicate.lemma)].join(" ");
  return (
    text.toLowerCase().includes(filters.search.value.trim().toLowerCase()) &&
    (!filtersMarks() || predicates.some(predicatePasses))
  );
}

function showMore() {
  byId("sentences").append(...waiting.splice(0, BATCH).map(sentenceView));
  byId("more").hidden = !waiting.length;
}

function applyFilters() {
  waiting = sentences.filter(sentencePasses);
  byId("found").value = `${waiting.length.toLocaleString("en")} of ${count(sentences.length, "sentence")}`;
  byId("sentences").replaceChildren();
  showMore();
}

function start() {
  document.title = byId("title").textContent = title;
  byId("size").append(`${count(sentences.length, "sentence")}, ${count(predicates.length, "predicate")}`);
  if (predicates.some(isScored)) {
    const { precision, recall, f1 } = scores.overall;
    for (const [name, value] of [["Precision", precision], ["Recall", recall], ["F1", f1]]) {
      byId("scores").append(html("div", {}, html("dt", {}, name), html("dd", {}, fixed(value, 2))));
    }
  } else {
    filters.errors.hidden = true;
  }
  const roles = new Set(predicates.flatMap(marksOf).map((mark) => mark.role));
  for (const role of [...roles].sort()) filters.role.append(html("option", { value: role }, role));
  for (const filter of Object.values(filters)) filter.addEventListener("input", applyFilters);
  byId("more").addEventListener("click", showMore);
  const nearTheEnd = (entries) => entries.at(-1).isIntersecting && showMore();
  new IntersectionObserver(nearTheEnd, { rootMargin: "1000px" }).observe(byId("more"));
  applyFilters();
}

start();
