import { askForRow } from "../api.js";
import { completingField } from "../completion.js";
import { link, make, word } from "../dom.js";
import { DEFAULT_SPACE, field, findSpace, form, spaceChoice, spaceNameOf } from "../forms.js";
import { box } from "../panels.js";
import { url } from "../urls.js";
import { wordsToTry } from "./home.js";
import {
  contextsPanel,
  frequencyLine,
  linesPanel,
  mapPanel,
  neighboursPanel,
  sensesPanel,
  shiftPanel,
} from "./word-panels.js";

const DEFAULT_NEIGHBOURS = 15;
const DEFAULT_LINES = 12;

// A link to another word keeps these parameters.
const SCOPE_PARAMETERS = ["space", "where", "space_b", "where_b"];

function isComparing(query) {
  return Boolean(query.get("space_b") || query.get("where_b"));
}

/** Makes the folded fields that choose a sub-corpus and a second side, or null if the store has nothing to compare. */
function comparisonFields(query, store) {
  const hasMetadata = store.metadata.length > 0;
  if (!hasMetadata && store.spaces.length < 2) return null;
  const condition = store.metadata.includes("year") ? "year<1950" : `${store.metadata[0]}=…`;
  const fields = [
    hasMetadata && field("Only documents with", "where", query, condition),
    spaceChoice(query, store, { label: "Beside the space", name: "space_b", blank: "(the same)" }),
    hasMetadata && field("Beside documents with", "where_b", query, condition.replace("<", ">=")),
  ];
  const open = isComparing(query) || Boolean(query.get("where"));
  const summary = make("summary", {}, "Compare spaces or sub-corpora");
  return make("details", { open }, summary, make("div.fields", {}, fields));
}

/** Returns a side: what the panels need to know of the URL's item in one space and sub-corpus. */
async function describeSide(query, store, space, where) {
  const item = query.get("item");
  const scope = Object.fromEntries(SCOPE_PARAMETERS.map((name) => [name, query.get(name)]));
  const rowKind = findSpace(store, space)?.rows ?? "words";
  const { status, frequency } = await askForRow("frequency", { word: item, space });
  const label = where || space || DEFAULT_SPACE;
  return {
    item,
    space,
    where,
    k: Number(query.get("k") || DEFAULT_NEIGHBOURS),
    lineCount: Number(query.get("lines") || DEFAULT_LINES),
    label: isComparing(query) ? label : null, // Tells this side's panels from the other's.
    hrefOf: (otherItem) => url("/word", { item: otherItem, ...scope }),
    isOneItem: status === "ok", // The space has it, so it is no expression such as "suit NOT lawsuit".
    isOfWords: rowKind === "words",
    isOfDocuments: rowKind === "documents",
    isParsed: store.layers.includes("dep"),
    hasText: frequency > 0 && rowKind === "words",
  };
}

function oneSide(side) {
  const { item, isOneItem, hasText } = side;
  const isDocument = isOneItem && side.isOfDocuments;
  const header = make(
    "div",
    {},
    make("h1", {}, word(item)),
    hasText && frequencyLine(side),
    isDocument && link(url("/document", { id: item }), "Read this document"),
  );
  const layout = isOneItem ? "div.columns.wide-right" : "div.stack";
  const neighbours = make(layout, {}, neighboursPanel(side), mapPanel(side));
  if (!hasText) return [header, neighbours];
  const hasSenses = isOneItem && !side.where;
  return [header, neighbours, contextsPanel(side), hasSenses && sensesPanel(side), linesPanel(side)];
}

function sideHeader(side) {
  const name = [side.space ?? DEFAULT_SPACE, side.where].filter(Boolean).join(" · ");
  return make("div", {}, make("h2", {}, word(name)), side.isOfWords && frequencyLine(side));
}

function twoSides(first, second) {
  const sides = [first, second];
  function sideBySide(draw) {
    const columns = sides.map((side) => draw(side) || make("div"));
    return make("div.columns", {}, columns);
  }
  const isOneSpace = first.space === second.space;
  const areSubCorpora = sides.every((side) => side.where && side.hasText);
  return [
    make("h1", {}, word(first.item)),
    sideBySide(sideHeader),
    !isOneSpace && [sideBySide(neighboursPanel), sideBySide(mapPanel)],
    areSubCorpora && shiftPanel(first, second),
    sideBySide((side) => side.hasText && contextsPanel(side)),
    sideBySide((side) => side.hasText && linesPanel(side)),
    // In one space both sides have the same neighbours, so they are shown once.
    isOneSpace && neighboursPanel({ ...first, where: second.where, label: null }),
  ];
}

/** Shows a word's neighbours, contexts, senses and lines, or compares it in two spaces or sub-corpora. */
export default async function wordView(query, store) {
  const wordForm = form(
    "Look up",
    completingField("A word, or: suit NOT lawsuit", "item", query),
    spaceChoice(query, store),
    comparisonFields(query, store),
  );
  const space = spaceNameOf(query, store);
  if (!query.get("item")) {
    return [wordForm, store.spaces.length > 0 && box("Some words of this corpus", "", wordsToTry(space))];
  }
  const first = await describeSide(query, store, space, query.get("where"));
  if (!isComparing(query)) return [wordForm, oneSide(first)];
  const second = await describeSide(query, store, query.get("space_b") || space, query.get("where_b"));
  return [wordForm, twoSides(first, second)];
}
