import { link, make, word } from "../dom.js";
import { field, form, hidden, REQUIRED } from "../forms.js";
import { introduction, panel, showMore } from "../panels.js";
import { matchUrl, sourceLabel } from "../quotations.js";
import { url } from "../urls.js";

const DEFAULT_LINES = 30;
const LINE_WIDTH = 80;

/** Shows a row of "concordance" as a key word in context (KWIC), with the matches of all rows in one column. */
function alignedLine(row) {
  return make(
    "a.kwic.text",
    { href: matchUrl(row), dir: "auto" },
    make("span", {}, make("span", {}, row.left)),
    make("mark", {}, row.match),
    make("span", {}, row.right),
    make("span.source", {}, sourceLabel(row.id)),
  );
}

/** Makes a panel of aligned lines. `countParameter` is the parameter of the page that says how many it has. */
export function concordancePanel(parameters, { countParameter, title = "Concordance" }) {
  const order = parameters.context ? "The closest come first. " : "";
  return panel({
    title,
    hint: `${order}Click a line to read its document`,
    route: "concordance",
    parameters: { ...parameters, width: LINE_WIDTH },
    csvRows: 1000,
    draw: (rows) => [rows.map(alignedLine), showMore(rows, { parameter: countParameter, asked: parameters.k })],
    empty: "There is no such line.",
  });
}

function heading({ query: phrase, context, window: windowSize, space, where }) {
  function linked(text) {
    const [item] = text.split("|"); // A grammatical context is "word|relation".
    return link(url("/word", { item, space, where }), word(text));
  }
  const company = context && [" with ", linked(context)];
  const reach = windowSize && ` within ${windowSize} words`;
  return make("h1", {}, linked(phrase), company, reach);
}

/** Shows the lines that have a word or phrase, or those in which it has some context. */
export default function linesView(query) {
  const linesForm = form(
    "Find",
    field("A word or phrase", "query", query, "", REQUIRED),
    field("With the context", "context", query),
    hidden("space", query.getAll("space")),
    hidden("where", query.getAll("where")),
  );
  if (!query.get("query")) {
    return [linesForm, introduction("Find a word or phrase in its lines. viol* and wom?n are wildcards.")];
  }
  const context = query.get("context");
  const parameters = {
    query: query.get("query"),
    context,
    window: context ? query.get("window") : null,
    space: query.get("space"),
    where: query.get("where"),
    k: Number(query.get("k") || DEFAULT_LINES),
  };
  return [linesForm, heading(parameters), concordancePanel(parameters, { countParameter: "k" })];
}
