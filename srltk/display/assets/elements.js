// The page's data, and ways to build elements. A string child becomes a text node, never markup.

const byId = (id) => document.getElementById(id);
const { sentences, title, scores, rolesApart, unfoldTrees } = JSON.parse(byId("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const span = (name, ...children) => html("span", { class: name }, ...children);
const classes = (...names) => names.filter(Boolean).join(" ");

/** A fold whose content is built when it is first opened. */
function folded(name, summary, build) {
  const details = html("details", { class: name }, html("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const fixed = (value, digits) => (typeof value === "number" ? value.toFixed(digits) : "");
const covers = ({ spans }, token) => spans.some(([start, end]) => start <= token && token < end);
const marksOf = (predicate) => [...(predicate.gold ?? []), ...(predicate.answer ?? [])];

const ruler = document.createElement("canvas").getContext("2d");
const { fontFamily } = getComputedStyle(document.body);
function textWidth(text, font) {
  ruler.font = `${font} ${fontFamily}`;
  return ruler.measureText(text).width;
}

