import { ask } from "../api.js";
import { count, decimal, link, make, soft, url, word } from "../dom.js";
import { completing, field, form, hidden, spaceChoice, spaceOf } from "../forms.js";
import { box, chosenShare, examples, gauge, later, list, more, panel, quotation, shares, table } from "../panels.js";

const to = (mode, parameters) => url("/relations", { mode, ...parameters });
const CAPITALS = "paris france rome italy";
const required = { required: true };

function patterns(pair) {
  const columns = {
    Pattern: (row) => word(row.pattern),
    Uses: (row) => count(row.frequency),
    Example: (row) => quotation(row.id, row.line, pair.split(":")),
  };
  return panel({
    title: ["What joins ", word(pair)], route: "relations/patterns", parameters: { pair, k: 6 },
    draw: (rows) => table(rows, columns, { numbers: ["Uses"] }), empty: "No pattern joins them.",
  });
}

function analogy(query, space) {
  const [a, b, c] = ["a", "b", "c"].map((name) => query.get(name));
  const fields = [completing("This", "a", query, "paris"), completing("is to this", "b", query, "france"), completing("as this is to what?", "c", query, "rome")];
  if (!(a && b && c)) return [fields, examples("Find the fourth term, and then see which patterns the two pairs share.",
    [link(to("analogy", { a: "paris", b: "france", c: "rome" }), "paris : france :: rome : ?"), CAPITALS])];
  const columns = {
    Answer: (row) => link(url("/word", { item: row.item, space }), word(row.item)),
    Similarity: (row) => link(to("compare", { a: `${a}:${b}`, b: `${c}:${row.item}`, space }), gauge(row.similarity)),
  };
  const joining = make("div.stack");
  function draw(rows) {
    joining.append(patterns(`${a}:${b}`), patterns(`${c}:${rows[0].item}`));
    return table(rows, columns, { ruled: false });
  }
  return [fields, make("div.columns.wide-right.top", {},
    panel({ title: "Answers", hint: "Click a similarity to compare the pairs", route: "analogy", parameters: { a, b, c, space }, draw }), joining)];
}

function compare(query, space) {
  const [a, b] = [query.get("a"), query.get("b")];
  const fields = [field("A pair", "a", query, "mason:stone", required), field("Another", "b", query, "potter:clay", required)];
  if (!a || !b) return [fields, examples("Two pairs have like relations if like patterns join them.",
    [link(to("compare", { a: "paris:france", b: "rome:italy" }), "paris:france and rome:italy"), CAPITALS])];
  const text = make("div.stack");
  function draw(rows) {
    const share = chosenShare(rows, query);
    const quotes = share && [quotation(share.id_a, share.line_a, a.split(":")), quotation(share.id_b, share.line_b, b.split(":"))];
    if (share) text.append(box(["Both pairs in ", word(share.context)], "", list(quotes.filter(Boolean))));
    text.append(patterns(a), patterns(b));
    return shares(rows, share);
  }
  return [fields, later(ask("relations/similarity", { a, b, space }).then(({ rows: [row] }) => (row.similarity == null
    ? make("p.fault", { role: "alert" }, `There is no similarity. ${row.status}.`)
    : make("div.stack", {}, make("h1", {}, word(a), " and ", word(b), ": ", make("span.score", {}, decimal(row.similarity))),
      make("div.columns.wide-right.top", {},
        panel({ title: "Shares", hint: "Of any patterns that both have, and of their vectors", route: "relations/explain", parameters: { a, b, space }, draw }), text)))))];
}

function search(query, space) {
  const [typed, like, k] = [query.get("query"), query.get("like"), Number(query.get("k") || 15)];
  const fields = [field("A pattern with X or Y", "query", query, "X causes cancer"), field("Or pairs like these", "like", query, "paris:france, rome:italy")];
  if (!typed && !like) {
    return [fields, examples("Find the words that fill a pattern, or more pairs like some examples.",
      [link(to("search", { query: "X causes cancer" }), "X causes cancer"), "causes cancer smoking"],
      [link(to("search", { like: "paris:france" }), "like paris:france"), CAPITALS])];
  }
  const named = (item) => link(url("/word", { item, space }), word(item));
  const columns = { X: (row) => named(row.x), Y: (row) => named(row.y), Uses: (row) => count(row.frequency), Example: (row) => quotation(row.id, row.line, [row.x, row.y]) };
  return [fields, panel({
    title: "Pairs", route: "relations/search", parameters: { query: typed, like: like?.split(",").map((own) => own.trim()), k, space },
    draw: (rows) => [table(rows, columns, { numbers: ["Uses"] }), more(rows, "k", k, 100)], empty: "The text has no such pair.",
  })];
}

const MODES = { analogy: ["Solve an analogy", analogy], compare: ["Compare two pairs", compare], search: ["Search for pairs", search] };

export default function relations(query, store) {
  const mode = query.get("mode") ?? "analogy";
  if (!Object.hasOwn(MODES, mode)) return soft("There is no such view. ", link("/relations", "Start again"));
  const [fields, answer] = MODES[mode][1](query, spaceOf(query, store));
  const tabs = Object.entries(MODES).map(([own, [label]]) => make("a", { href: to(own), "aria-current": own === mode && "page" }, label));
  return [make("nav.tabs", { "aria-label": "Questions" }, tabs), form("Ask", hidden("mode", [mode]), fields, spaceChoice(query, store)), answer];
}
