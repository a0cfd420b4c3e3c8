// The scores, and the list of sentences that follows the controls.

const BATCH = 40; // sentences added at a time
let search;
let waiting = []; // sentences that match and are not on the page yet

const nearTheEnd = new IntersectionObserver(
  (entries) => entries.at(-1).isIntersecting && showMore(BATCH), { rootMargin: "1000px" });

function showMore(size) {
  byId("sentences").append(...waiting.splice(0, size).map((sentence) => sentenceView(sentence, search)));
  nearTheEnd.disconnect();
  if (waiting.length) nearTheEnd.observe(byId("end"));
  remember();
}

function showList(size) {
  search = currentSearch();
  waiting = sentences.filter((each) => search.finds(each) && (!isFiltered() || each.predicates.some(predicateMatches)));
  byId("found").value = `${number(waiting.length)} of ${count(sentences.length, "sentence")}`;
  byId("end").textContent = waiting.length || !sentences.length ? "" : "No sentence matches.";
  byId("sentences").replaceChildren();
  showMore(size);
}

/** The filters go in the address and the list's length in the history, for Back, Reload and links. */
function remember() {
  const address = new URL(location);
  const set = Object.entries(filters).map(([name, { value }]) => [name, value]).filter(([, value]) => value);
  address.hash = new URLSearchParams(set);
  history.replaceState(byId("sentences").childElementCount, "", address);
}

function showRemembered() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const [name, control] of Object.entries(filters)) {
    control.value = (!control.hidden && wanted.get(name)) || "";
    if (control.selectedIndex < 0) control.value = "";
  }
  showList(Math.max(BATCH, history.state));
}

const listTop = () => byId("header").offsetTop + byId("header").offsetHeight;

function filtersChanged() {
  showList(BATCH);
  scrollTo(0, Math.min(scrollY, listTop()));
}

/** A count of errors, which lists them when pressed. */
function errorsButton(n, errors, role = "") {
  if (!n) return "0";
  const button = html("button", { title: "List these" }, number(n));
  button.addEventListener("click", () => {
    for (const [name, value] of Object.entries({ search: "", role, errors })) filters[name].value = value;
    filtersChanged();
    if (!role) return;
    filters.errors.focus(); // the table of roles would hide the list
    scrollTo(0, listTop());
  });
  return button;
}

const scoreCells = ({ correct, excess, missed, precision, recall, f1 }, role) => [
  ["Correct", number(correct)],
  ["Excess", errorsButton(excess, "excess", role)],
  ["Missed", errorsButton(missed, "missed", role)],
  ["Precision", fixed(precision, 2)],
  ["Recall", fixed(recall, 2)],
  ["F1", fixed(f1, 2)],
];

function scoresView(roles, unanswered) {
  const rows = roles.filter((role) => Object.hasOwn(scores.roles, role));
  const table = () => html("table", {},
    html("tr", {}, html("th", {}, "Role"), scoreCells(scores.overall).map(([name]) => html("th", {}, name))),
    rows.map((role) => html("tr", {},
      html("th", {}, role, rolesApart.includes(role) && html("small", {}, "scored apart")),
      scoreCells(scores.roles[role], role).map(([, cell]) => html("td", {}, cell)))));
  return [
    html("dl", { id: "scores" }, scoreCells(scores.overall).map(([name, cell]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, cell)))),
    html("p", { id: "kinds" },
      "Gold roles are above the words, predicted ones below. Right words but wrong role, counted as both excess and missed: ",
      errorsButton(scores.wrongRoles, "mislabelled"), ".",
      unanswered ? [" Gold predicates with no answer: ", errorsButton(unanswered, "unanswered"), "."] : []),
    folded("roles", "Scores by role", table),
  ];
}

function start() {
  document.title = byId("title").textContent = title;
  const predicates = sentences.flatMap((sentence) => sentence.predicates);
  const isShown = (predicate) => !predicate.isClutter || isUnanswered(predicate);
  for (const sentence of sentences) sentence.predicates = sentence.predicates.filter(isShown);
  const hidden = predicates.length - predicates.filter(isShown).length;
  byId("size").append(`${count(sentences.length, "sentence")}, ${count(predicates.length, "predicate")}`,
    hidden ? html("p", {}, `Not shown: ${number(hidden)} auxiliary or without arguments`) : "");

  const marks = predicates.flatMap(marksOf);
  const roles = [...new Set(marks.map((mark) => mark.role))].sort();
  filters.role.append(...roles.map((role) => html("option", { value: role }, role)));
  filters.errors.hidden = !scores;
  if (scores) byId("header").append(...scoresView(roles, predicates.filter(isUnanswered).length));
  else for (const mark of marks) mark.error = null; // gold that nothing has answered is just a corpus

  const bar = byId("bar");
  new ResizeObserver(() => document.body.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
  bar.addEventListener("input", filtersChanged);
  addEventListener("hashchange", showRemembered);
  showRemembered();
}

start();
