// Three questions about pairs of words. A pair is written "mason:stone".
import { askForRow } from "../api.js";
import { completingField } from "../completion.js";
import { count, link, make, soft, word } from "../dom.js";
import { field, form, hidden, REQUIRED, spaceChoice, spaceNameOf } from "../forms.js";
import { box, introduction, later, panel, showMore, table, wordLink } from "../panels.js";
import { quotation, shareQuotations } from "../quotations.js";
import { gauge, headlineScore, selectedShare, shareChart } from "../shares.js";
import { url } from "../urls.js";

const SHOWN_PATTERNS = 6;
const DEFAULT_PAIRS = 15;
const CAPITALS = "paris france rome italy";

// Each question has a tab, the fields of its form, and an answer, which is an introduction until they are filled.
const MODES = {
  analogy: { label: "Solve an analogy", fields: analogyFields, answer: analogyAnswer },
  compare: { label: "Compare two pairs", fields: comparisonFields, answer: comparisonAnswer },
  search: { label: "Search for pairs", fields: searchFields, answer: searchAnswer },
};

function modeUrl(mode, parameters) {
  return url("/relations", { mode, ...parameters });
}

function patternsPanel(pair) {
  const columns = {
    Pattern: (row) => word(row.pattern),
    Uses: (row) => count(row.frequency),
    Example: (row) => quotation(row.id, row.line, pair.split(":")),
  };
  return panel({
    title: ["What joins ", word(pair)],
    route: "relations/patterns",
    parameters: { pair, k: SHOWN_PATTERNS },
    draw: (rows) => table(rows, columns, { numbers: ["Uses"] }),
    empty: "No pattern joins them.",
  });
}

function analogyFields(query) {
  return [
    completingField("This", "a", query, "paris"),
    completingField("is to this", "b", query, "france"),
    completingField("as this is to what?", "c", query, "rome"),
  ];
}

function analogyAnswer(query, space) {
  const a = query.get("a");
  const b = query.get("b");
  const c = query.get("c");
  if (!a || !b || !c) {
    const href = modeUrl("analogy", { a: "paris", b: "france", c: "rome" });
    return introduction("Find the fourth term, and then see which patterns the two pairs share.", [
      { href, label: "paris : france :: rome : ?", needs: CAPITALS },
    ]);
  }
  const comparisonUrl = (answer) => modeUrl("compare", { a: `${a}:${b}`, b: `${c}:${answer}`, space });
  const columns = {
    Answer: (row) => wordLink(row.item, { space }),
    Similarity: (row) => link(comparisonUrl(row.item), gauge(row.similarity)),
  };
  const evidence = make("div.stack");
  const answers = panel({
    title: "Answers",
    hint: "Click a similarity to compare the pairs",
    route: "analogy",
    parameters: { a, b, c, space },
    draw(rows) {
      evidence.append(patternsPanel(`${a}:${b}`), patternsPanel(`${c}:${rows[0].item}`));
      return table(rows, columns, { ruled: false });
    },
  });
  return make("div.columns.wide-right.top", {}, answers, evidence);
}

function comparisonFields(query) {
  return [field("A pair", "a", query, "mason:stone", REQUIRED), field("Another", "b", query, "potter:clay", REQUIRED)];
}

function sharedPatternBox(share, a, b) {
  return box(["Both pairs in ", word(share.context)], "", shareQuotations(share, a.split(":"), b.split(":")));
}

async function comparison({ a, b, space }, query) {
  const { similarity, status } = await askForRow("relations/similarity", { a, b, space });
  if (similarity == null) return make("p.fault", { role: "alert" }, `There is no similarity. ${status}.`);
  const heading = make("h1", {}, word(a), " and ", word(b), ": ", headlineScore(similarity));
  const evidence = make("div.stack");
  const shares = panel({
    title: "Shares",
    hint: "Of any patterns that both have, and of their vectors",
    route: "relations/explain",
    parameters: { a, b, space },
    draw(rows) {
      const share = selectedShare(rows, query);
      if (share) evidence.append(sharedPatternBox(share, a, b));
      evidence.append(patternsPanel(a), patternsPanel(b));
      return shareChart(rows, share);
    },
  });
  return make("div.stack", {}, heading, make("div.columns.wide-right.top", {}, shares, evidence));
}

function comparisonAnswer(query, space) {
  const a = query.get("a");
  const b = query.get("b");
  if (!a || !b) {
    const href = modeUrl("compare", { a: "paris:france", b: "rome:italy" });
    return introduction("Two pairs have like relations if like patterns join them.", [
      { href, label: "paris:france and rome:italy", needs: CAPITALS },
    ]);
  }
  return later(comparison({ a, b, space }, query));
}

function searchFields(query) {
  return [
    field("A pattern with X or Y", "query", query, "X causes cancer"),
    field("Or pairs like these", "like", query, "paris:france, rome:italy"),
  ];
}

function searchIntroduction() {
  const pattern = "X causes cancer";
  return introduction("Find the words that fill a pattern, or more pairs like some examples.", [
    { href: modeUrl("search", { query: pattern }), label: pattern, needs: "causes cancer smoking" },
    { href: modeUrl("search", { like: "paris:france" }), label: "like paris:france", needs: CAPITALS },
  ]);
}

function searchAnswer(query, space) {
  const pattern = query.get("query");
  const like = query.get("like");
  if (!pattern && !like) return searchIntroduction();
  const k = Number(query.get("k") || DEFAULT_PAIRS);
  const examplePairs = like?.split(",").map((pair) => pair.trim());
  const columns = {
    X: (row) => wordLink(row.x, { space }),
    Y: (row) => wordLink(row.y, { space }),
    Uses: (row) => count(row.frequency),
    Example: (row) => quotation(row.id, row.line, [row.x, row.y]),
  };
  return panel({
    title: "Pairs",
    route: "relations/search",
    parameters: { query: pattern, like: examplePairs, k, space },
    draw: (rows) => [
      table(rows, columns, { numbers: ["Uses"] }),
      showMore(rows, { parameter: "k", asked: k, most: 100 }),
    ],
    empty: "The text has no such pair.",
  });
}

function modeTabs(currentMode) {
  const tabs = Object.entries(MODES).map(([mode, { label }]) =>
    make("a", { href: modeUrl(mode), "aria-current": mode === currentMode && "page" }, label),
  );
  return make("nav.tabs", { "aria-label": "Questions" }, tabs);
}

/** Solves an analogy, compares two pairs or searches for pairs, as the URL's `mode` says. */
export default function relationsView(query, store) {
  const mode = query.get("mode") ?? "analogy";
  if (!Object.hasOwn(MODES, mode)) return soft("There is no such view. ", link("/relations", "Start again"));
  const { fields, answer } = MODES[mode];
  return [
    modeTabs(mode),
    form("Ask", hidden("mode", [mode]), fields(query), spaceChoice(query, store)),
    answer(query, spaceNameOf(query, store)),
  ];
}
