import { ask } from "../api.js";
import { count, decimal, here, link, make, marked, url, word } from "../dom.js";
import { choice, field, form, hidden } from "../forms.js";
import { examples, later, panel, shares } from "../panels.js";

const [PAGE, LAST_START] = [10, 10_000];
const [MOST_FACETS, SHOWN_VALUES, MOST_VALUES] = [5, 8, 200];
const RANKERS = [["", "BM25"], ["best", "Best"], ["tfidf", "tf-idf"], ["lm", "Language model"], ["lsi", "LSI"]];

function hit(row, asked) {
  const find = [...new Set(row.highlights.map(([start, end]) => Array.from(row.snippet).slice(start, end).join("")))];
  const scoring = make("details", { ontoggle: explain }, make("summary", {}, "Score ", decimal(row.score, 2)));
  function explain() {
    if (scoring.children.length > 1) return;
    const named = (own) => ({ ...own, context: own.kind === "query" ? own.term : `${own.term} (${own.kind})`.trim() });
    scoring.append(later(ask("search", { ...asked, start: row.rank - 1, k: 1, explain: true }).then(({ rows }) => shares(rows.map(named)))));
  }
  return make("article.hit", {},
    make("h3", { dir: "auto" }, link(url("/document", { id: row.id, find }), row.title || row.id)),
    make("p.text", { dir: "auto" }, marked(row.snippet, row.highlights)),
    make("div.actions", {}, link(url("/search", { like: row.id }), "Similar documents"), scoring));
}

function paging(start, shown, total) {
  return make("nav.actions.paging", { "aria-label": "Pages" },
    start > 0 ? link(here({ start: Math.max(0, start - PAGE) || null }), "← Previous") : make("span"),
    start + shown < total && start + PAGE <= LAST_START && link(here({ start: start + PAGE }), "Next →"));
}

function facet(column, asked) {
  const chip = (row) => link(here({ where: [...new Set([...asked.where, `${column}="${row.value}"`])], start: null }), word(String(row.value)), count(row.count));
  const whole = panel({
    title: word(column), route: "search", parameters: { ...asked, facet: column, k: MOST_VALUES, sort: null }, saved: 1000,
    draw(rows, total) {
      // A column with another value in every document narrows nothing down.
      whole.hidden = rows[0].count === 1 && total > rows.length;
      const rest = rows.slice(SHOWN_VALUES);
      return [make("p.chips", {}, rows.slice(0, SHOWN_VALUES).map(chip)), rest.length > 0 && make("details", {},
        make("summary", {}, rows.length < MOST_VALUES ? `${rest.length} more` : `The next ${rest.length}`), make("p.chips", {}, rest.map(chip)))];
    },
  });
  whole.hidden = true;
  return whole;
}

export default function search(query, store) {
  const [typed, like, where, start] = [query.get("query"), query.get("like"), query.getAll("where"), Number(query.get("start") || 0)];
  const orders = [...store.fields.filter((name) => name === "title"), ...store.metadata].flatMap((name) => [[name, `${name}, rising`], [`${name}:desc`, `${name}, falling`]]);
  const asking = form("Search", field("Words, or Lucene's syntax", "query", query, "", { required: !like }),
    choice("Ranker", "rank", query, RANKERS), orders.length > 0 && choice("Order", "sort", query, [["", "by score"], ...orders]),
    hidden("where", where), hidden("like", query.getAll("like")));
  if (!typed && !like) {
    return [asking, examples(['Type some words. Or: "a phrase", +required, -unwanted, stem*, field:word. ', link(url("/search", { query: "*" }), "List every document")])];
  }
  const asked = { query: typed, like, where, rank: query.get("rank"), sort: query.get("sort") };
  const removal = (text, changes) => make("a", { href: here({ ...changes, start: null }), "aria-current": "true", title: "Remove this" }, word(text), " ×");
  const limits = [like && removal(`like ${like}`, { like: null }), ...where.map((own) => removal(own, { where: where.filter((other) => other !== own) }))].filter(Boolean);
  const hits = panel({
    title: "Documents", route: "search", parameters: { ...asked, start, k: PAGE },
    empty: start ? "There are no more hits." : "No document matches. Try fewer words, or a wildcard such as viol*.",
    draw(rows, total) {
      hits.querySelector("header .soft").append(count(start + 1), " to ", count(start + rows.length), " of ", count(total));
      return [rows.map((row) => hit(row, asked)), paging(start, rows.length, total)];
    },
  });
  const facets = store.metadata.slice(0, MOST_FACETS).map((column) => facet(column, asked));
  return [asking, limits.length > 0 && make("p.chips", {}, limits), facets.length ? make("div.columns.with-side", {}, hits, make("aside.stack", {}, facets)) : hits];
}
