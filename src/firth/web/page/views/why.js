import { askForRow } from "../api.js";
import { completingField } from "../completion.js";
import { link, make, soft, word } from "../dom.js";
import { findSpace, form, spaceChoice, spaceNameOf } from "../forms.js";
import { box, introduction, later, panel, showMore, wordLink } from "../panels.js";
import { matchQuotation, quotation, quotationList } from "../quotations.js";
import { headlineScore, selectedShare, shareChart } from "../shares.js";
import { url } from "../urls.js";

const DEFAULT_SHARES = 15;
const SHOWN_LINES = 5;
const LINE_WIDTH = 60;

const INTRODUCTION =
  "A similarity is a sum of shares, one for each context. " +
  "Give two words to see those shares, and the lines of text behind them.";
const NEVER_MEET = "They never meet. The share is indirect: it counts because this word has contexts like that one.";
const LINE_IS_GONE = "The text no longer has such a line.";
const PALE_BARS = "A pale bar is indirect: only one of the two has that context.";

function linesPanel(title, parameters) {
  function draw(rows) {
    const mayHaveMore = rows.length === SHOWN_LINES;
    const moreLines = mayHaveMore && make("p.small", {}, link(url("/lines", parameters), "More lines"));
    return [quotationList(rows.map(matchQuotation)), moreLines];
  }
  return panel({
    title,
    hint: "Click a line to read its document",
    route: "concordance",
    parameters: { ...parameters, k: SHOWN_LINES, width: LINE_WIDTH },
    draw,
  });
}

/** Shows the text in which one of the two items has a share's context. `side` is "a" or "b". */
function evidencePanel(question, side, share) {
  const item = question[side];
  const line = share[`line_${side}`];
  const title = [word(item), " with ", word(share.context)];
  if (!line) return box(title, "", soft(share.kind === "indirect" ? NEVER_MEET : LINE_IS_GONE));
  if (question.isOfPairs) return box(title, "", quotationList([quotation(share[`id_${side}`], line)]));
  return linesPanel(title, { query: item, context: share.context, space: question.space });
}

/** Shows the shares, and beside them the text behind the selected one. */
function sharesAndEvidence(question, query) {
  const { a, b, space } = question;
  const k = Number(query.get("k") || DEFAULT_SHARES);
  const evidence = make("div.stack");
  const shares = panel({
    title: "Shares",
    hint: "Click one to see its lines",
    route: "explain",
    parameters: { a, b, k, space },
    draw(rows) {
      const share = selectedShare(rows, query);
      if (share) evidence.append(evidencePanel(question, "a", share), evidencePanel(question, "b", share));
      const hasIndirect = rows.some((row) => row.kind === "indirect");
      return [
        shareChart(rows, share),
        hasIndirect && make("p.soft.small", {}, PALE_BARS),
        showMore(rows, { parameter: "k", asked: k, most: 100 }),
      ];
    },
  });
  return make("div.columns.wide-right.top", {}, shares, evidence);
}

async function explanation(question, query) {
  const { a, b, space } = question;
  const { similarity } = await askForRow("similarity", { a, b, space });
  const heading = make("h1", {}, wordLink(a, { space }), " and ", wordLink(b, { space }), ": ");
  heading.append(headlineScore(similarity));
  const summary = soft("Each context of the two words has a share in their similarity, and the shares add up to it.");
  return make("div.stack", {}, make("div", {}, heading, summary), sharesAndEvidence(question, query));
}

/** Splits the similarity of two items into shares, down to the lines behind each. */
export default function whyView(query, store) {
  const whyForm = form(
    "Explain",
    completingField("Why is this word", "a", query),
    completingField("like this one?", "b", query),
    spaceChoice(query, store),
  );
  const a = query.get("a");
  const b = query.get("b");
  if (!a || !b) return [whyForm, introduction(INTRODUCTION)];
  const space = spaceNameOf(query, store);
  const isOfPairs = findSpace(store, space)?.rows === "pairs";
  return [whyForm, later(explanation({ a, b, space, isOfPairs }, query))];
}
