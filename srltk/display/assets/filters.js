// Which sentences, predicates and arguments match the controls.

const filters = { search: byId("search"), role: byId("role"), errors: byId("errors") };

const isUnanswered = ({ gold, answer }) => Boolean(scores && gold && !answer);
const isFiltered = () => filters.role.value || filters.errors.value;

function markMatches({ role, error, mislabelled }, predicate) {
  const kind = filters.errors.value;
  const kinds = [error && "any", error, mislabelled && "mislabelled", isUnanswered(predicate) && "unanswered"];
  // As in the scores, a role that stands apart has errors only in its own row.
  const roleMatches = filters.role.value ? role === filters.role.value : !rolesApart.includes(role);
  return roleMatches && (!kind || kinds.includes(kind));
}

function predicateMatches(predicate) {
  if (!isFiltered() || marksOf(predicate).some((mark) => markMatches(mark, predicate))) return true;
  return isUnanswered(predicate) && !filters.role.value && ["any", "unanswered"].includes(filters.errors.value);
}

/** A mark's attributes. What the other side made of a match's words explains it, so is not dimmed. */
function styled(mark, predicate, ...names) {
  if (isFiltered()) {
    const overlaps = (other) => other.spans.some(([a, b]) => mark.spans.some(([c, d]) => a < d && c < b));
    const matches = marksOf(predicate).filter((each) => markMatches(each, predicate));
    names.push(matches.includes(mark) ? "match" : !matches.some(overlaps) && "dimmed");
  }
  return { class: classes(...names, mark.error && "error"), "data-family": mark.family };
}

/** What is typed, as whole words; or, while no sentence has those, as the start of a word. */
function currentSearch() {
  const typed = filters.search.value.trim().toLowerCase();
  const letter = "[\\p{L}\\p{M}\\p{N}]";
  const inWord = `(?<=${letter})(?=${letter})`;
  const phrase = typed
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+")
    .replace(/(?<=\p{L})n?['’]/gu, " ?$&") // corpora write "do n't"
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]');
  const search = (whole) => {
    const pattern = new RegExp(`(?!${inWord})${phrase}${whole ? `(?!${inWord})` : ""}`, "giu");
    const names = ({ lemma, roleset, goldRoleset }) =>
      [lemma, roleset, goldRoleset].some((name) => typed && name?.toLowerCase() === typed);
    const isId = (id) => typed && (whole ? id.toLowerCase() === typed : id.toLowerCase().startsWith(typed));
    const finds = ({ id, text, predicates }) => !typed || text.search(pattern) >= 0 || isId(id) || predicates.some(names);
    return { pattern: typed && pattern, names, isId, finds };
  };
  const whole = search(true);
  return sentences.some(whole.finds) ? whole : search(false);
}

/** Wrap the matches in <mark>. One match may run through several of the element's children. */
function highlighted(element, pattern) {
  const matches = pattern ? [...element.textContent.matchAll(pattern)].reverse() : [];
  let end = element.textContent.length;
  for (const child of matches.length ? [...element.childNodes].reverse() : []) {
    const start = end - child.textContent.length;
    for (const { index, 0: found } of matches) {
      const [from, to] = [Math.max(index, start), Math.min(index + found.length, end)];
      if (from >= to) continue;
      const range = new Range();
      range.setStart(child.firstChild ?? child, from - start);
      range.setEnd(child.firstChild ?? child, to - start);
      range.surroundContents(html("mark", {}));
    }
    end = start;
  }
  return element;
}

