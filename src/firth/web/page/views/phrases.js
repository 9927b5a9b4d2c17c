import { ask } from "../api.js";
import { decimal, link, make, soft, url, word } from "../dom.js";
import { choice, field, form, spaceChoice, spaceOf } from "../forms.js";
import { box, chosenShare, examples, later, list, panel, quotation, shares } from "../panels.js";

const METHODS = [["", "roles"], ...["additive", "multiplicative", "tensor", "relational", "kronecker", "copy-object"].map((name) => [name, name])];
const EXAMPLES = [["dog bites man", "man bites dog"], ["the old farmer sold a horse", "a horse was sold by the peasant"]];

function derivation(phrase) {
  const drawing = ([row]) => [
    make("div.scrolls", { tabindex: 0 }, make("img.derivation", {
      src: url("/api/phrases/derive", { phrase, format: "svg" }), alt: row.words.map((own, at) => `${own}: ${row.types[at]}`).join("; "),
    })),
    make("p.soft.small", {}, `Each cup joins two types that cancel, which leaves ${row.result}. The syntax was ${row.syntax}.`),
  ];
  return panel({ title: word(phrase), route: "phrases/derive", parameters: { phrase }, draw: drawing });
}

export default function phrases(query, store) {
  const parameters = { a: query.get("a"), b: query.get("b"), method: query.get("method"), space: spaceOf(query, store) };
  const asking = form("Compare", field("A phrase or sentence", "a", query, "", { required: true }), field("Another", "b", query, "", { required: true }),
    choice("Method", "method", query, METHODS), spaceChoice(query, store));
  if (!parameters.a || !parameters.b) {
    return [asking, examples("A sentence's vector is composed from its words' and its grammar, so who does what to whom counts.",
      ...EXAMPLES.map(([a, b]) => [link(url("/phrases", { a, b }), `${a} · ${b}`), `${a} ${b}`]))];
  }
  function chart(rows) {
    const share = chosenShare(rows, query);
    return [shares(rows, share), share && list([quotation(share.id_a, share.line_a), quotation(share.id_b, share.line_b)].filter(Boolean))];
  }
  return [asking, later(ask("phrases/similarity", parameters).then(({ rows: [row] }) => make("div.stack", {},
    make("div", {}, make("h1", {}, "Similarity: ", make("span.score", {}, decimal(row.similarity))),
      soft(`By the method ${row.method}.`, row.status !== "ok" && ` It is ${row.status}.`)),
    make("div.columns.wide-right.top", {},
      ["roles", "additive"].includes(row.method.split(" ")[0])
        ? panel({ title: "Shares", hint: "Of each word with each", route: "phrases/explain", parameters: { ...parameters, method: row.method.split(" ")[0] }, draw: chart })
        : box("Shares", "", soft("This method is no sum, so its similarity has no shares.")),
      make("div.stack", {}, derivation(parameters.a), derivation(parameters.b))))))];
}
