// The panels of the word view. Each shows a `side`: a word in one space and sub-corpus, as word.js describes it.
import { askForRow } from "../api.js";
import { count, decimal, link, make, soft, word } from "../dom.js";
import { wordMap } from "../map.js";
import { later, panel, showMore, table } from "../panels.js";
import { quotation, quotationList } from "../quotations.js";
import { gauge } from "../shares.js";
import { url } from "../urls.js";
import { concordancePanel } from "./lines.js";

const EXTRA_MAP_POINTS = 10;
const MOST_MAP_POINTS = 60;
const WINDOW = 5;
const CONTEXTS_IN_WINDOW = 30;
const CONTEXTS_PER_RELATION = 6;
const MOST_RELATIONS = 12;
const WORDS_PER_SENSE = 5;

// Grammatical relations in plain words, with "_" for the word. Those that end in "-of" lead to the word's head.
const RELATION_HEADINGS = {
  "nsubj-of": "_ is the subject of",
  "obj-of": "_ is the object of",
  nsubj: "Subjects of _",
  obj: "Objects of _",
  amod: "Adjectives of _",
  "amod-of": "_ describes",
  advmod: "Adverbs of _",
  "advmod-of": "_ modifies",
  det: "Determiners of _",
  compound: "Nouns that modify _",
  "compound-of": "Nouns that _ modifies",
  conj: "_ and …",
  "conj-of": "… and _",
};

function titleFor(side, title) {
  return side.label ? [title, " · ", word(side.label)] : title;
}

/** Says how often the word is used, and in how many documents. */
export function frequencyLine({ item, space, where }) {
  const draw = (row) =>
    soft(
      [count(row.frequency), row.frequency === 1 ? " use in " : " uses in "],
      [count(row.documents), row.documents === 1 ? " document · " : " documents · "],
      [decimal(row.per_million, 1), " per million words"],
    );
  return later(askForRow("frequency", { word: item, space, where }).then(draw));
}

function wholeSpaceNote(where) {
  const command = make("code", {}, `firth space STORE NAME --where "${where}"`);
  return make("p.note", {}, "Neighbours belong to the whole space. For a sub-corpus's own, build one: ", command);
}

/** Makes a panel that lists the most similar items. */
export function neighboursPanel(side) {
  const { item, space, where, k, isOneItem } = side;
  function similarity(row) {
    const bar = gauge(row.similarity);
    return isOneItem ? link(url("/why", { a: item, b: row.item, space }), bar) : bar;
  }
  const frequencyHeading = side.isOfWords ? "Uses" : "Size";
  const columns = {
    Neighbour: (row) => link(side.hrefOf(row.item), word(row.item)),
    Similarity: similarity,
    [frequencyHeading]: (row) => make("span.soft", {}, count(row.frequency)),
  };
  return panel({
    title: titleFor(side, "Neighbours"),
    hint: isOneItem && "Click a similarity to see why",
    route: "similar",
    parameters: { item, k, space },
    draw: (rows) => [
      table(rows, columns, { numbers: [frequencyHeading], ruled: false }),
      showMore(rows, { parameter: "k", asked: k, most: 100 }),
      where && wholeSpaceNote(where),
    ],
    empty: "No other item has a context in common with it.",
  });
}

/** Makes a panel that draws the neighbours as points, or null if the side is not of one item. */
export function mapPanel(side) {
  if (!side.isOneItem) return null;
  const k = Math.min(side.k + EXTRA_MAP_POINTS, MOST_MAP_POINTS);
  return panel({
    title: titleFor(side, "Map"),
    hint: "Similar words lie close together",
    route: "map",
    parameters: { item: side.item, k, space: side.space },
    draw: (rows) => wordMap(rows, rows[0].item, side.hrefOf),
  });
}

function headingTemplate(relation) {
  const match = relation.match(/^prep_(.+?)(-of)?$/);
  if (!match) return RELATION_HEADINGS[relation];
  const [, preposition, leadsToHead] = match;
  return leadsToHead ? `… ${preposition} _` : `_ ${preposition} …`;
}

function relationInWords(relation, item) {
  const template = headingTemplate(relation);
  if (!template) return relation;
  return template.split(/(_)/).map((part) => (part === "_" ? make("em", {}, word(item)) : part));
}

/** Makes a link from a row of "collocations" to its lines. */
function contextChip({ item, space, where, isParsed }, row, label) {
  const href = url("/lines", { query: item, context: row.context, window: isParsed ? null : WINDOW, space, where });
  return make("a", { href, title: `logDice ${row.score.toFixed(1)}` }, word(label), count(row.frequency));
}

function windowContexts(side, rows) {
  const chips = rows.map((row) => contextChip(side, row, row.context));
  return make("p.chips", {}, chips);
}

/** Groups contexts, which are written "word|relation", by their relation. */
function grammaticalContexts(side, rows) {
  const wordOf = ({ context }) => context.slice(0, context.lastIndexOf("|"));
  const relationOf = ({ context }) => context.slice(context.lastIndexOf("|") + 1);
  function group([relation, relationRows]) {
    const heading = make("h3", { title: relation }, relationInWords(relation, side.item));
    const chips = relationRows.map((row) => contextChip(side, row, wordOf(row)));
    return make("div", {}, heading, make("p.chips", {}, chips));
  }
  const groups = [...Map.groupBy(rows, relationOf)].slice(0, MOST_RELATIONS);
  return make("div.groups", {}, groups.map(group));
}

/** Makes a panel of the word's collocations: by grammatical relation in parsed text, and otherwise in a window. */
export function contextsPanel(side) {
  const { item, space, where, isParsed } = side;
  const reach = isParsed ? "By grammatical relation" : "Within five words";
  const k = isParsed ? CONTEXTS_PER_RELATION : CONTEXTS_IN_WINDOW;
  return panel({
    title: titleFor(side, "Typical contexts"),
    hint: `${reach}, strongest first, with their counts`,
    route: "collocations",
    parameters: { word: item, k, by_relation: isParsed, space, where },
    draw: (rows) => (isParsed ? grammaticalContexts(side, rows) : windowContexts(side, rows)),
    empty: "It has too few uses for any context to stand out.",
  });
}

/** Shows one sense from its rows, which differ only in their lines. */
function sense(rows, item) {
  const { share, words } = rows[0];
  const percentage = make("span.number", {}, `${Math.round(100 * share)}%`);
  const heading = make("h3", {}, word(words.slice(0, WORDS_PER_SENSE).join(", ")));
  const quotations = rows.map((row) => quotation(row.id, row.line, [item]));
  return make("div", {}, gauge(share, { label: percentage }), heading, quotationList(quotations));
}

/** Makes a panel of the word's senses, each with its share of the uses, its typical words and a line. */
export function sensesPanel({ item, space }) {
  function draw(rows) {
    const rowsBySense = Map.groupBy(rows, (row) => row.sense);
    const senses = [...rowsBySense.values()].map((senseRows) => sense(senseRows, item));
    return make("div.groups", {}, senses);
  }
  return panel({
    title: "Senses",
    hint: "Its uses, grouped by the words around them",
    route: "words/senses",
    parameters: { word: item, k: 1, space },
    draw,
  });
}

/** Makes a panel of the word's lines. */
export function linesPanel(side) {
  const parameters = { query: side.item, k: side.lineCount, space: side.space, where: side.where };
  return concordancePanel(parameters, { countParameter: "lines", title: titleFor(side, "Concordance") });
}

function periodSummary({ period, words, id, line }, item) {
  const heading = make("h3", {}, word(period));
  return make("div", {}, heading, make("p.chips", {}, words.map(word)), quotation(id, line, [item]));
}

function shiftSummary(row, item) {
  if (row.change == null) return soft(`It cannot be tested: ${row.status}.`);
  const verdict = row.status === "changed" ? "Yes. " : "No more than by chance. ";
  const sizes = ["The change is ", decimal(row.change), ", and one shuffle in twenty reaches ", decimal(row.noise)];
  const before = periodSummary({ period: row.period_a, words: row.lost, id: row.id_a, line: row.line_a }, item);
  const after = periodSummary({ period: row.period_b, words: row.gained, id: row.id_b, line: row.line_b }, item);
  return [make("p", {}, verdict, sizes, "."), make("div.columns", {}, before, after)];
}

/** Makes a panel that tests whether the word's use differs between the sub-corpora of two sides. */
export function shiftPanel(first, second) {
  return panel({
    title: "Does its use differ?",
    hint: "Against shuffles of the documents",
    route: "words/shift",
    parameters: { word: first.item, period: [first.where, second.where], space: first.space },
    draw: ([row]) => shiftSummary(row, first.item),
  });
}
