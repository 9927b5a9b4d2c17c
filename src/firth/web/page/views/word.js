import { ask } from "../api.js";
import { count, decimal, link, make, soft, url, word } from "../dom.js";
import { completing, field, form, spaceChoice, spaceOf } from "../forms.js";
import { map } from "../map.js";
import { box, gauge, later, list, more, panel, quotation, table } from "../panels.js";
import { wordsToTry } from "./home.js";
import { concordance } from "./lines.js";

const whyUrl = (a, b, space) => url("/why", { a, b, space });

const RELATIONS = {
  "nsubj-of": "_ is the subject of", "obj-of": "_ is the object of", nsubj: "Subjects of _", obj: "Objects of _",
  amod: "Adjectives of _", "amod-of": "_ describes", advmod: "Adverbs of _", "advmod-of": "_ modifies", det: "Determiners of _",
  compound: "Nouns that modify _", "compound-of": "Nouns that _ modifies", conj: "_ and …", "conj-of": "… and _",
};

function inWords(relation, item) {
  const [, preposition, isUpward] = relation.match(/^prep_(.+?)(-of)?$/) ?? [];
  const frame = preposition ? (isUpward ? `… ${preposition} _` : `_ ${preposition} …`) : RELATIONS[relation];
  return frame?.split(/(_)/).map((part) => (part === "_" ? make("em", {}, word(item)) : part)) ?? relation;
}

function frequency({ item, space, where }) {
  return later(ask("frequency", { word: item, space, where }).then(({ rows: [row] }) =>
    soft(count(row.frequency), row.frequency === 1 ? " use in " : " uses in ", count(row.documents),
      row.documents === 1 ? " document · " : " documents · ", decimal(row.per_million, 1), " per million words")));
}

function neighbours({ item, space, where, k, isOneItem, isWords, titled }, hrefOf) {
  const columns = {
    Neighbour: (row) => link(hrefOf(row.item), word(row.item)),
    Similarity: (row) => (isOneItem ? link(whyUrl(item, row.item, space), gauge(row.similarity)) : gauge(row.similarity)),
    [isWords ? "Uses" : "Size"]: (row) => make("span.soft", {}, count(row.frequency)),
  };
  const ownSpace = where && make("p.note", {}, "Neighbours belong to the whole space. For a sub-corpus's own, build one: ",
    make("code", {}, `firth space STORE NAME --where "${where}"`));
  return panel({
    title: titled("Neighbours"), hint: isOneItem && "Click a similarity to see why", route: "similar", parameters: { item, k, space },
    draw: (rows) => [table(rows, columns, { numbers: ["Uses", "Size"], ruled: false }), more(rows, "k", k, 100), ownSpace || null],
    empty: "No other item has a context in common with it.",
  });
}

function neighbourMap({ item, space, k, isOneItem, titled }, hrefOf) {
  return panel({
    title: titled("Map"), hint: "Similar words lie close together", route: "map", parameters: { item, k: Math.min(k + 10, 60), space },
    draw: (rows) => map(rows, isOneItem && rows[0].item, hrefOf),
  });
}

function contexts({ item, space, where, titled }, isParsed) {
  const chip = (row, label) => make("a", { href: url("/lines", { query: item, context: row.context, window: isParsed ? null : 5, space, where }), title: `logDice ${row.score.toFixed(1)}` },
    word(label), count(row.frequency));
  function byRelation(rows) {
    const groups = Map.groupBy(rows, (row) => row.context.slice(row.context.lastIndexOf("|") + 1));
    return make("div.groups", {}, [...groups].slice(0, 12).map(([relation, own]) => make("div", {},
      make("h3", { title: relation }, inWords(relation, item)), make("p.chips", {}, own.map((row) => chip(row, row.context.slice(0, -relation.length - 1)))))));
  }
  return panel({
    title: titled("Typical contexts"), hint: `${isParsed ? "By grammatical relation" : "Within five words"}, strongest first, with their counts`,
    route: "collocations", parameters: { word: item, k: isParsed ? 6 : 30, by_relation: isParsed, space, where },
    draw: isParsed ? byRelation : (rows) => make("p.chips", {}, rows.map((row) => chip(row, row.context))),
    empty: "It has too few uses for any context to stand out.",
  });
}

function senses({ item, space }) {
  const sense = (own) => make("div", {},
    gauge(own[0].share, { label: make("span.number", {}, `${Math.round(100 * own[0].share)}%`) }),
    make("h3", {}, word(own[0].words.slice(0, 5).join(", "))), list(own.map((row) => quotation(row.id, row.line, [item]))));
  return panel({
    title: "Senses", hint: "Its uses, grouped by the words around them", route: "words/senses", parameters: { word: item, k: 1, space },
    draw: (rows) => make("div.groups", {}, [...Map.groupBy(rows, (row) => row.sense).values()].map(sense)),
  });
}

function change(first, second) {
  const side = (row, end, words) => make("div", {}, make("h3", {}, word(row[`period_${end}`])),
    make("p.chips", {}, words.map(word)), quotation(row[`id_${end}`], row[`line_${end}`], [first.item]));
  return panel({
    title: "Does its use differ?", hint: "Against shuffles of the documents", route: "words/shift",
    parameters: { word: first.item, period: [first.where, second.where], space: first.space },
    draw: ([row]) => (row.change == null ? soft(`It cannot be tested: ${row.status}.`) : [
      make("p", {}, row.status === "changed" ? "Yes. " : "No more than by chance. ", "The change is ", decimal(row.change),
        ", and one shuffle in twenty reaches ", decimal(row.noise), "."),
      make("div.columns", {}, side(row, "a", row.lost), side(row, "b", row.gained))]),
  });
}

export default async function wordView(query, store) {
  const [item, k] = [query.get("item"), Number(query.get("k") || 15)];
  const kept = Object.fromEntries(["space", "where", "space_b", "where_b"].map((name) => [name, query.get(name)]));
  const hrefOf = (other) => url("/word", { item: other, ...kept });
  const isComparing = Boolean(kept.space_b || kept.where_b);
  const hasParts = store.metadata.length > 0;
  const condition = store.metadata.includes("year") ? "year<1950" : `${store.metadata[0]}=…`;
  const asking = form("Look up", completing("A word, or: suit NOT lawsuit", "item", query), spaceChoice(query, store),
    (hasParts || store.spaces.length > 1) && make("details", { open: isComparing || Boolean(kept.where) },
      make("summary", {}, "Compare spaces or sub-corpora"),
      make("div.fields", {}, hasParts && field("Only documents with", "where", query, condition),
        spaceChoice(query, store, "Beside the space", "space_b", "(the same)"),
        hasParts && field("Beside documents with", "where_b", query, condition.replace("<", ">=")))));
  const space = spaceOf(query, store);
  if (!item) return [asking, store.spaces.length > 0 && box("Some words of this corpus", "", wordsToTry(space))];

  const facts = (name) => store.spaces.find((own) => own.name === (name ?? "words"));
  const sideOf = async (name, where) => {
    const isWords = (facts(name)?.rows ?? "words") === "words";
    const { rows: [row] } = await ask("frequency", { word: item, space: name });
    const titled = (title) => (isComparing ? [title, " · ", word(where || name || "words")] : title);
    return { item, k, space: name, where, isWords, titled, isOneItem: row.status === "ok", hasText: row.frequency > 0 && isWords };
  };
  const isParsed = store.layers.includes("dep");
  const lines = (side) => concordance({ query: item, k: Number(query.get("lines") || 12), space: side.space, where: side.where }, "lines", side.titled("Concordance"));
  const heading = make("h1", {}, word(item));
  const first = await sideOf(space, kept.where);
  if (!isComparing) {
    return [
      asking, make("div", {}, heading, first.hasText && frequency(first),
        first.isOneItem && facts(space)?.rows === "documents" && link(url("/document", { id: item }), "Read this document")),
      make(first.isOneItem ? "div.columns.wide-right" : "div.stack", {}, neighbours(first, hrefOf), first.isOneItem && neighbourMap(first, hrefOf)),
      first.hasText && [contexts(first, isParsed), first.isOneItem && !first.where && senses(first), lines(first)],
    ];
  }
  const sides = [first, await sideOf(kept.space_b || space, kept.where_b)];
  const both = (part) => make("div.columns", {}, sides.map((side) => part(side) || make("div")));
  const isOneSpace = sides[0].space === sides[1].space;
  return [
    asking, heading,
    both((side) => make("div", {}, make("h2", {}, word([side.space ?? "words", side.where].filter(Boolean).join(" · "))), side.isWords && frequency(side))),
    !isOneSpace && [both((side) => neighbours(side, hrefOf)), both((side) => side.isOneItem && neighbourMap(side, hrefOf))],
    sides.every((side) => side.where && side.hasText) && change(...sides),
    both((side) => side.hasText && contexts(side, isParsed)), both((side) => side.hasText && lines(side)),
    isOneSpace && neighbours({ ...first, where: kept.where_b, titled: (title) => title }, hrefOf),
  ];
}
