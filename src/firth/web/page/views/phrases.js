import { askForRow } from "../api.js";
import { make, soft, word } from "../dom.js";
import { choice, field, form, REQUIRED, spaceChoice, spaceNameOf } from "../forms.js";
import { box, introduction, later, panel } from "../panels.js";
import { shareQuotations } from "../quotations.js";
import { headlineScore, selectedShare, shareChart } from "../shares.js";
import { url } from "../urls.js";

const OTHER_METHODS = ["additive", "multiplicative", "tensor", "relational", "kronecker", "copy-object"];
const METHOD_OPTIONS = [["", "roles"], ...OTHER_METHODS.map((name) => [name, name])];
const METHODS_WITH_SHARES = ["roles", "additive"];

const INTRODUCTION =
  "A sentence's vector is composed from its words' and its grammar, so who does what to whom counts.";
const EXAMPLES = [
  example("dog bites man", "man bites dog"),
  example("the old farmer sold a horse", "a horse was sold by the peasant"),
];

function example(a, b) {
  return { href: url("/phrases", { a, b }), label: `${a} · ${b}`, needs: `${a} ${b}` };
}

function derivationPanel(phrase) {
  function draw([row]) {
    const src = url("/api/phrases/derive", { phrase, format: "svg" });
    const alt = row.words.map((text, index) => `${text}: ${row.types[index]}`).join("; ");
    const caption = `Each cup joins two types that cancel, which leaves ${row.result}. The syntax was ${row.syntax}.`;
    return [
      make("div.scrolls", { tabindex: 0 }, make("img.derivation", { src, alt })),
      make("p.soft.small", {}, caption),
    ];
  }
  return panel({ title: word(phrase), route: "phrases/derive", parameters: { phrase }, draw });
}

function sharesPanel(parameters, query) {
  if (!METHODS_WITH_SHARES.includes(parameters.method)) {
    return box("Shares", "", soft("This method is no sum, so its similarity has no shares."));
  }
  function draw(rows) {
    const share = selectedShare(rows, query);
    return [shareChart(rows, share), share && shareQuotations(share)];
  }
  return panel({ title: "Shares", hint: "Of each word with each", route: "phrases/explain", parameters, draw });
}

async function comparison(parameters, query) {
  const row = await askForRow("phrases/similarity", parameters);
  const heading = make("h1", {}, "Similarity: ", headlineScore(row.similarity));
  const summary = soft(`By the method ${row.method}.`, row.status !== "ok" && ` It is ${row.status}.`);
  const [method] = row.method.split(" "); // The name, without any remark after it.
  const shares = sharesPanel({ ...parameters, method }, query);
  const derivations = make("div.stack", {}, derivationPanel(parameters.a), derivationPanel(parameters.b));
  return make(
    "div.stack",
    {},
    make("div", {}, heading, summary),
    make("div.columns.wide-right.top", {}, shares, derivations),
  );
}

/** Compares two phrases, with the shares of their similarity and a drawing of each one's grammar. */
export default function phrasesView(query, store) {
  const phrasesForm = form(
    "Compare",
    field("A phrase or sentence", "a", query, "", REQUIRED),
    field("Another", "b", query, "", REQUIRED),
    choice("Method", "method", query, METHOD_OPTIONS),
    spaceChoice(query, store),
  );
  const a = query.get("a");
  const b = query.get("b");
  if (!a || !b) return [phrasesForm, introduction(INTRODUCTION, EXAMPLES)];
  const parameters = { a, b, method: query.get("method"), space: spaceNameOf(query, store) };
  return [phrasesForm, later(comparison(parameters, query))];
}
