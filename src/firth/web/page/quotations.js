// Lines of the corpus, each of which leads to its place in its document.
import { ask } from "./api.js";
import { fill, make } from "./dom.js";
import { markPassages } from "./highlights.js";
import { url } from "./urls.js";

const TITLES_PER_REQUEST = 20;

let untitledLabels = [];

function shortened(title) {
  return title.replace(/^(.{60}).+/su, "$1…");
}

function fetchTitles() {
  const labelsById = Map.groupBy(untitledLabels, (label) => label.textContent);
  untitledLabels = [];
  function showTitles({ rows }) {
    for (const { id, title } of rows.filter((row) => row.title)) {
      for (const label of labelsById.get(id)) fill(label, shortened(title));
    }
  }
  const keepIds = () => {};
  const ids = [...labelsById.keys()];
  for (let start = 0; start < ids.length; start += TITLES_PER_REQUEST) {
    ask("titles", { id: ids.slice(start, start + TITLES_PER_REQUEST) }).then(showTitles, keepIds);
  }
}

/** Shows a document's id, which gives way to its title. The titles of one drawing are asked for together. */
export function sourceLabel(id) {
  const label = make("bdi.source", {}, id);
  if (!untitledLabels.length) queueMicrotask(fetchTitles);
  untitledLabels.push(label);
  return label;
}

/** Returns the address of the document of a row of "concordance", with the row's match marked. */
export function matchUrl(row) {
  return url("/document", { id: row.id, field: row.field, start: row.start, end: row.end });
}

/** Shows a line of the document `id`, with some words marked. */
export function quotation(id, line, words = []) {
  const href = url("/document", { id, find: line.split(" … ") });
  return line && make("a.text", { href, dir: "auto" }, markPassages(line, words), " ", sourceLabel(id));
}

/** Makes a list of quotations. */
export function quotationList(quotations) {
  const items = quotations.map((content) => make("li", { dir: "auto" }, content));
  return make("ul.quotes", {}, items);
}

/** Lists the lines that a share has for its two sides, with some words of each marked. */
export function shareQuotations(share, wordsOfA, wordsOfB) {
  const quotations = [quotation(share.id_a, share.line_a, wordsOfA), quotation(share.id_b, share.line_b, wordsOfB)];
  return quotationList(quotations.filter(Boolean));
}

/** Shows a row of "concordance" as running text. */
export function matchQuotation(row) {
  const match = make("mark", {}, row.match);
  return make("a.text", { href: matchUrl(row) }, row.left, match, row.right, " ", sourceLabel(row.id));
}
