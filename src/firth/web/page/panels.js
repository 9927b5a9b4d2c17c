// Panels that fill themselves from the API, and the parts that most views put in them.
import { ask } from "./api.js";
import { fill, link, make, soft, word } from "./dom.js";
import { currentUrl, url } from "./urls.js";

const PATIENCE = " The first question of a kind may have to study the whole corpus, which is done only once.";
const GROWTH = 3; // "Show more" asks for this many times the rows.

/** Returns the name of the URL's parameter whose value a message quotes, if there is one. */
function quotedParameter(message) {
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (message.includes(`'${value}'`)) return name;
  }
  return null;
}

function didYouMean(spellings, parameter) {
  const offer = (spelling) => (parameter ? link(currentUrl({ [parameter]: spelling }), word(spelling)) : spelling);
  const offers = spellings.map((spelling, index) => [index ? ", " : "", offer(spelling)]);
  return [" Did you mean ", offers, "?"];
}

/** Shows an error's message. Where it offers close spellings of a word in the URL, they are links. */
export function errorMessage(error) {
  const [, cause, spellings] = error.message.match(/^(.*?)(?: Close spellings: (.*)\.)?$/s);
  const suggestion = spellings && didYouMean(spellings.split(", "), quotedParameter(cause));
  return make("p.fault", { role: "alert" }, cause, suggestion);
}

/** Makes an element that says "Working…" until it holds the children that `promise` gives, or its error. */
export function later(promise) {
  const waiting = make("p.waiting", {}, "Working…", make("span", {}, PATIENCE));
  const placeholder = make("div", { "aria-busy": "true" }, waiting);
  function showError(error) {
    if (error.name !== "AbortError") fill(placeholder, errorMessage(error));
  }
  promise
    .then((content) => fill(placeholder, content), showError)
    .then(() => placeholder.removeAttribute("aria-busy"));
  return placeholder;
}

/** Makes a panel of content that is at hand, under a title and a hint. */
export function box(title, hint, ...content) {
  const header = make("header", {}, make("h2", {}, title), make("span.soft.small", {}, hint));
  return make("section.panel", {}, header, content);
}

function downloadLink(route, parameters, csvRows) {
  const href = url(`/api/${route}`, { ...parameters, k: csvRows ?? parameters?.k, format: "csv" });
  const title = csvRows ? `Download up to ${csvRows} rows` : "Download these rows";
  return make("a.download", { href, download: "", title }, "CSV");
}

function noteParagraphs(notes) {
  return notes
    .filter((note) => !note.includes("out of date")) // Such a space is named once, above the view.
    .map((note) => note.replace(/ See --\S+$/, "")) // The page has no flags.
    .map((note) => make("p.note", {}, note));
}

/**
 * Makes a panel that asks a route, and shows its notes, its rows and a link to them as CSV.
 * `draw(rows, total)` returns the children that show the rows, and `empty` is the text for when there are none.
 * The CSV has the same rows, or up to `csvRows` if that is given.
 */
export function panel({ title, hint, route, parameters, draw, csvRows, empty = "Nothing was found." }) {
  function show({ rows, notes, total }) {
    if (!rows.length) return [noteParagraphs(notes), soft(empty)];
    element.querySelector("header").append(downloadLink(route, parameters, csvRows));
    return [noteParagraphs(notes), draw(rows, total)];
  }
  const element = box(title, hint, later(ask(route, parameters).then(show)));
  return element;
}

/** Makes a table. `columns` maps each heading to a function of a row. Headings in `numbers` stand at the right. */
export function table(rows, columns, { numbers = [], ruled = true } = {}) {
  const headings = Object.keys(columns);
  const cell = (tag, heading, content) => make(numbers.includes(heading) ? `${tag}.end` : tag, {}, content);
  const headCells = headings.map((heading) => cell("th", heading, heading));
  const cellsOf = (row) => headings.map((heading) => cell("td", heading, columns[heading](row)));
  const head = make("thead", {}, make("tr", {}, headCells));
  const body = make("tbody", {}, rows.map((row) => make("tr", {}, cellsOf(row))));
  return make("div.scrolls", {}, make(ruled ? "table.ruled" : "table", {}, head, body));
}

/** Offers more rows, up to `most`, by raising the URL's `parameter`. Returns null if fewer came than were `asked`. */
export function showMore(rows, { parameter, asked, most = 1000 }) {
  if (rows.length < asked) return null;
  if (asked >= most) return make("p.small.soft", {}, `These are the first ${most}. The command line gives any number.`);
  const href = currentUrl({ [parameter]: Math.min(most, GROWTH * asked) });
  return make("p.small.soft", {}, make("a", { href, "data-stays": "" }, "Show more"));
}

/** Makes a link to the view of a word, in a space and a sub-corpus if `scope` has `space` and `where`. */
export function wordLink(item, scope) {
  return link(url("/word", { item, ...scope }), word(item));
}

async function storeHasWords(words) {
  const { rows } = await ask("frequency", { word: words.split(" ") });
  return rows.every((row) => row.status === "ok");
}

async function exampleLinks(examples) {
  const isUsable = await Promise.all(examples.map((example) => storeHasWords(example.needs)));
  const links = examples.filter((_, index) => isUsable[index]).map(({ href, label }) => link(href, label));
  return links.length > 0 && make("p.chips", {}, links);
}

/**
 * Makes the panel that explains a view before anything is asked of it.
 * An example is `{ href, label, needs }`, and is offered only if the store has all the words in the text `needs`.
 */
export function introduction(text, examples = []) {
  return make("section.panel", {}, make("p", {}, text), examples.length > 0 && later(exampleLinks(examples)));
}
