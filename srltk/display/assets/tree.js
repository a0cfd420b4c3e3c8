// A parse tree, with one predicate's arguments boxed.

const LEVEL = 34; // pixels between the levels of a tree
const LINE = 17; // and between the rows of labels beneath it

/** The left edge of each word, and the right edge of the last, with room for every [start, end, width]. */
function wordEdges(length, needs) {
  const widths = Array(length).fill(0);
  for (const [start, end, width] of needs.toSorted((a, b) => a[1] - a[0] - (b[1] - b[0]))) {
    const lacking = width - widths.slice(start, end).reduce((a, b) => a + b);
    for (let token = start; token < end; token++) widths[token] += Math.max(0, lacking) / (end - start);
  }
  const edges = [0];
  for (const width of widths) edges.push(edges.at(-1) + width);
  return edges;
}

function treeDrawing({ tree, words }, predicate) {
  const missed = predicate.gold?.filter((mark) => mark.error) ?? [];
  const boxed = [...(predicate.answer ?? predicate.gold ?? []), ...(predicate.answer ? missed : [])];
  const boxes = lanesOf(boxed).flatMap((lane, row) => lane.map((piece) =>
    ({ ...piece, row, label: classes(piece.role, piece.mark.error) })));
  const edges = wordEdges(words.length, [
    ...words.map((word, token) => [token, token + 1, textWidth(word, "700 13px") + 14]),
    ...tree.map(([label, , start, end]) => [start, end, textWidth(label, "12px") + 14]),
    ...boxes.map(({ label, start, end }) => [start, end, textWidth(label, "700 11px") + 14]),
  ]);
  const nodes = [];
  const tags = [];
  for (const [label, parent, start, end] of tree) {
    const above = nodes[parent];
    const node = { label, above, start, end, x: (edges[start] + edges[end]) / 2, y: above ? above.y + LEVEL : 20 };
    nodes.push((tags[start] = node)); // in pre-order, a word's tag comes last
  }
  const floor = Math.max(...tags.map((tag) => tag.y)) + LEVEL;
  const branch = (from, x, y) => svg("line", { x1: from.x, y1: from.y + 5, x2: x, y2: y - 14 });

  // A span that matches no node is boxed around its words alone.
  const box = ({ mark, start, end, row, label }) => {
    const top = (nodes.find((node) => node.start === start && node.end === end)?.y ?? floor) - 15;
    const [x, width, y] = [edges[start] + 1, edges[end] - edges[start] - 2, floor + LINE * (row + 1)];
    return svg("g", styled(mark, predicate, mark.error),
      svg("rect", { x, y: top, width, height: y + 6 - top, rx: 6 }),
      svg("text", { x: x + width / 2, y }, label));
  };
  const leaf = ({ x }, token) => svg("text",
    { x, y: floor, class: classes("leaf", covers(predicate, token) && "predicate") }, words[token]);
  const height = floor + LINE * ((boxes.at(-1)?.row ?? -1) + 1) + 12;
  return svg("svg", { width: Math.ceil(edges.at(-1)), height, role: "img", "aria-label": "Parse tree" },
    boxes.map(box),
    nodes.map((node) => node.above && branch(node.above, node.x, node.y)),
    nodes.map(({ x, y, label }) => svg("text", { x, y }, label)),
    tags.map((tag) => branch(tag, tag.x, floor)),
    tags.map(leaf));
}

function treeView(sentence, predicate = { spans: [] }) {
  if (typeof sentence.tree === "string") return html("p", { class: "note" }, sentence.tree);
  if (!sentence.words.length) return null;
  const fold = folded("tree", "Tree", () =>
    html("div", { class: "scrolls", tabindex: 0 }, treeDrawing(sentence, predicate)));
  fold.open = unfoldTrees;
  fold.addEventListener("toggle", () => {
    if (!fold.open) return;
    const frame = fold.lastChild;
    const x = frame.querySelector(".predicate")?.getAttribute("x") ?? 0;
    frame.scrollTo(x - frame.clientWidth / 2, frame.scrollHeight);
    if (fold.matches(":hover, :focus-within")) fold.scrollIntoView({ block: "nearest" });
  });
  return fold;
}

