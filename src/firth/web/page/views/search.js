// `search` is always the parameters of the route that say what is sought: query, like, where, rank and sort.
import { ask } from "../api.js";
import { count, decimal, link, make, word } from "../dom.js";
import { choice, field, form, hidden } from "../forms.js";
import { markSpans } from "../highlights.js";
import { introduction, later, panel } from "../panels.js";
import { shareChart } from "../shares.js";
import { currentUrl, url } from "../urls.js";

const PAGE_SIZE = 10;
const LAST_START = 10_000;
const MOST_FACETS = 5;
const SHOWN_VALUES = 8;
const MOST_VALUES = 200;
const RANKERS = [
  ["", "BM25"],
  ["best", "Best"],
  ["tfidf", "tf-idf"],
  ["lm", "Language model"],
  ["lsi", "LSI"],
];

async function scoreShares(hit, search) {
  const { rows } = await ask("search", { ...search, start: hit.rank - 1, k: 1, explain: true });
  const labelOf = (row) => (row.kind === "query" ? row.term : `${row.term} (${row.kind})`.trim());
  return shareChart(rows.map((row) => ({ ...row, context: labelOf(row) })));
}

/** Shows a hit's score, which is explained when it is first unfolded. */
function scoreDetails(hit, search) {
  const details = make("details", {}, make("summary", {}, "Score ", decimal(hit.score, 2)));
  details.addEventListener("toggle", () => details.append(later(scoreShares(hit, search))), { once: true });
  return details;
}

function highlightedWords(hit) {
  const characters = Array.from(hit.snippet);
  const words = hit.highlights.map(([start, end]) => characters.slice(start, end).join(""));
  return [...new Set(words)];
}

function hitArticle(hit, search) {
  const title = link(url("/document", { id: hit.id, find: highlightedWords(hit) }), hit.title || hit.id);
  const similar = link(url("/search", { like: hit.id }), "Similar documents");
  return make(
    "article.hit",
    {},
    make("h3", { dir: "auto" }, title),
    make("p.text", { dir: "auto" }, markSpans(hit.snippet, hit.highlights)),
    make("div.actions", {}, similar, scoreDetails(hit, search)),
  );
}

function pageLinks(start, hitCount, total) {
  const previousStart = start > PAGE_SIZE ? start - PAGE_SIZE : null;
  const nextStart = start + PAGE_SIZE;
  const hasNext = start + hitCount < total && nextStart <= LAST_START;
  // The empty span keeps "Next" at the right.
  const previous = start > 0 ? link(currentUrl({ start: previousStart }), "← Previous") : make("span");
  const next = hasNext && link(currentUrl({ start: nextStart }), "Next →");
  return make("nav.actions.paging", { "aria-label": "Pages" }, previous, next);
}

function hitsPanel(search, start) {
  const element = panel({
    title: "Documents",
    route: "search",
    parameters: { ...search, start, k: PAGE_SIZE },
    draw(hits, total) {
      const hint = element.querySelector("header .soft");
      hint.append(count(start + 1), " to ", count(start + hits.length), " of ", count(total));
      return [hits.map((hit) => hitArticle(hit, search)), pageLinks(start, hits.length, total)];
    },
    empty: start ? "There are no more hits." : "No document matches. Try fewer words, or a wildcard such as viol*.",
  });
  return element;
}

/** Shows values of a column as links that narrow the search to each. */
function valueChips(rows, column, search) {
  function chip(row) {
    const conditions = new Set([...search.where, `${column}="${row.value}"`]);
    return link(currentUrl({ where: [...conditions], start: null }), word(String(row.value)), count(row.count));
  }
  return make("p.chips", {}, rows.map(chip));
}

function facetValues(rows, column, search) {
  const shown = valueChips(rows.slice(0, SHOWN_VALUES), column, search);
  const rest = rows.slice(SHOWN_VALUES);
  if (!rest.length) return shown;
  const summary = rows.length < MOST_VALUES ? `${rest.length} more` : `The next ${rest.length}`;
  return [shown, make("details", {}, make("summary", {}, summary), valueChips(rest, column, search))];
}

/** Makes a panel that counts the hits by their values of a column. It is hidden until it has something to offer. */
function facetPanel(column, search) {
  const element = panel({
    title: word(column),
    route: "search",
    parameters: { ...search, facet: column, k: MOST_VALUES, sort: null },
    csvRows: 1000,
    draw(rows, total) {
      // A column with another value in every document narrows nothing down.
      element.hidden = rows[0].count === 1 && total > rows.length;
      return facetValues(rows, column, search);
    },
  });
  element.hidden = true;
  return element;
}

/** Shows what narrows the search, each as a link that removes it. */
function activeFilters({ like, where }) {
  function removalLink(text, changes) {
    const href = currentUrl({ ...changes, start: null });
    return make("a", { href, "aria-current": "true", title: "Remove this" }, word(text), " ×");
  }
  const without = (condition) => where.filter((other) => other !== condition);
  const links = where.map((condition) => removalLink(condition, { where: without(condition) }));
  if (like) links.unshift(removalLink(`like ${like}`, { like: null }));
  return links.length > 0 && make("p.chips", {}, links);
}

function orderChoice(query, store) {
  const columns = store.fields.includes("title") ? ["title", ...store.metadata] : store.metadata;
  if (!columns.length) return null;
  const orders = columns.flatMap((name) => [
    [name, `${name}, rising`],
    [`${name}:desc`, `${name}, falling`],
  ]);
  return choice("Order", "sort", query, [["", "by score"], ...orders]);
}

function searchForm(query, store) {
  return form(
    "Search",
    field("Words, or Lucene's syntax", "query", query, "", { required: !query.get("like") }),
    choice("Ranker", "rank", query, RANKERS),
    orderChoice(query, store),
    hidden("where", query.getAll("where")),
    hidden("like", query.getAll("like")),
  );
}

/** Shows a page of the documents that match a query or are like another, with facets beside them. */
export default function searchView(query, store) {
  const search = {
    query: query.get("query"),
    like: query.get("like"),
    where: query.getAll("where"),
    rank: query.get("rank"),
    sort: query.get("sort"),
  };
  if (!search.query && !search.like) {
    const advice = 'Type some words. Or: "a phrase", +required, -unwanted, stem*, field:word. ';
    const listAll = link(url("/search", { query: "*" }), "List every document");
    return [searchForm(query, store), introduction([advice, listAll])];
  }
  const hits = hitsPanel(search, Number(query.get("start") || 0));
  const facets = store.metadata.slice(0, MOST_FACETS).map((column) => facetPanel(column, search));
  const results = facets.length ? make("div.columns.with-side", {}, hits, make("aside.stack", {}, facets)) : hits;
  return [searchForm(query, store), activeFilters(search), results];
}
