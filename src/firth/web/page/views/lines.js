import { link, make, url, word } from "../dom.js";
import { field, form, hidden } from "../forms.js";
import { examples, lineUrl, more, panel, source } from "../panels.js";

/** `name` is the parameter of the page that says how many lines it has. */
export function concordance(parameters, name, title = "Concordance") {
  const line = (row) => make("a.kwic.text", { href: lineUrl(row), dir: "auto" },
    make("span", {}, make("span", {}, row.left)), make("mark", {}, row.match), make("span", {}, row.right), make("span.source", {}, source(row.id)));
  return panel({
    title, saved: 1000, hint: `${parameters.context ? "The closest come first. " : ""}Click a line to read its document`, route: "concordance", parameters: { ...parameters, width: 80 },
    draw: (rows) => [rows.map(line), more(rows, name, parameters.k)], empty: "There is no such line.",
  });
}

export default function lines(query) {
  const [typed, context, space, where] = ["query", "context", "space", "where"].map((name) => query.get(name));
  const asking = form("Find", field("A word or phrase", "query", query, "", { required: true }), field("With the context", "context", query),
    hidden("space", query.getAll("space")), hidden("where", query.getAll("where")));
  if (!typed) return [asking, examples("Find a word or phrase in its lines. viol* and wom?n are wildcards.")];
  const window = context && query.get("window");
  const named = (item) => link(url("/word", { item: item.split("|")[0], space, where }), word(item));
  return [
    asking, make("h1", {}, named(typed), context && [" with ", named(context)], window ? ` within ${window} words` : null),
    concordance({ query: typed, context, window, space, where, k: Number(query.get("k") || 30) }, "k"),
  ];
}
