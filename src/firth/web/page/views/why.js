import { ask } from "../api.js";
import { decimal, link, make, soft, url, word } from "../dom.js";
import { completing, form, spaceChoice, spaceOf } from "../forms.js";
import { box, chosenShare, examples, later, lines, list, more, panel, quotation, shares } from "../panels.js";

const LINES = 5;

function evidence(item, side, share, space, isOfPairs) {
  const title = [word(item), " with ", word(share.context)];
  if (!share[`line_${side}`]) {
    return box(title, "", soft(share.kind === "indirect"
      ? "They never meet. The share is indirect: it counts because this word has contexts like that one."
      : "The text no longer has such a line."));
  }
  if (isOfPairs) return box(title, "", list([quotation(share[`id_${side}`], share[`line_${side}`])]));
  const parameters = { query: item, context: share.context, space };
  return panel({
    title, hint: "Click a line to read its document", route: "concordance", parameters: { ...parameters, k: LINES, width: 60 },
    draw: (rows) => [lines(rows), rows.length === LINES && make("p.small", {}, link(url("/lines", parameters), "More lines"))],
  });
}

export default function why(query, store) {
  const [a, b, space, k] = [query.get("a"), query.get("b"), spaceOf(query, store), Number(query.get("k") || 15)];
  const asking = form("Explain", completing("Why is this word", "a", query), completing("like this one?", "b", query), spaceChoice(query, store));
  if (!a || !b) {
    return [asking, examples("A similarity is a sum of shares, one for each context. Give two words to see those shares, and the lines of text behind them.")];
  }
  const named = (item) => link(url("/word", { item, space }), word(item));
  const isOfPairs = store.spaces.find((own) => own.name === (space ?? "words"))?.rows === "pairs";
  const text = make("div.stack");

  function chart(rows) {
    const share = chosenShare(rows, query);
    if (share) text.append(evidence(a, "a", share, space, isOfPairs), evidence(b, "b", share, space, isOfPairs));
    const pale = rows.some((row) => row.kind === "indirect");
    return [shares(rows, share), pale && make("p.soft.small", {}, "A pale bar is indirect: only one of the two has that context."), more(rows, "k", k, 100)];
  }
  return [asking, later(ask("similarity", { a, b, space }).then(({ rows: [row] }) => make("div.stack", {},
    make("div", {}, make("h1", {}, named(a), " and ", named(b), ": ", make("span.score", {}, decimal(row.similarity))),
      soft("Each context of the two words has a share in their similarity, and the shares add up to it.")),
    make("div.columns.wide-right.top", {},
      panel({ title: "Shares", hint: "Click one to see its lines", route: "explain", parameters: { a, b, k, space }, draw: chart }), text))))];
}
