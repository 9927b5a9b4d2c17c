import { ask } from "../api.js";
import { count, link, make, soft, url, word } from "../dom.js";
import { spaceOf } from "../forms.js";
import { box, later, panel, table } from "../panels.js";

/** Some of the store's own words that are common, but long enough to have something to say. */
export async function someWords(space) {
  const { rows } = await ask("complete", { k: 1000, space });
  const telling = rows.slice(Math.floor(rows.length / 2)).filter((row) => /^\p{L}{6,}$/u.test(row.item));
  const chosen = telling.length >= 8 ? telling : rows;
  return chosen.filter((_, at) => at % Math.ceil(chosen.length / 8) === 0).map((row) => row.item);
}

export function wordsToTry(space) {
  const chips = (items) => make("p.chips", {}, items.map((item) => link(url("/word", { item, space }), word(item))));
  return later(someWords(space).then(chips));
}

const CARDS = [
  ["/word", "A word", "Its neighbours, its typical contexts, its senses and its lines."],
  ["/why", "Why?", "Any similarity, split into shares, down to the text behind each."],
  ["/search", "Search", "Documents, with facets and every score explained."],
  ["/relations", "Relations", "Analogies, and the patterns that join two words."],
  ["/phrases", "Phrases", "Two sentences compared, with their grammar drawn."],
];

export default function home(query, store) {
  const columns = {
    Space: (row) => link(url("/word", { space: row.name }), word(row.name)),
    Rows: (row) => row.rows ?? "imported",
    Documents: (row) => row.where.join(" and ") || (row.rows && "all"),
    Status: (row) => row.status,
    Items: (row) => count(row.items),
    Dimensions: (row) => count(row.dimensions),
  };
  return [
    make("div", {}, make("h1", {}, "Words, and the company they keep"),
      soft("This store has ", count(store.documents), " documents and ", count(store.tokens), " words, of which ", count(store.types), " are distinct.")),
    store.spaces.length > 0 && box("Start with a word", "", wordsToTry(spaceOf(query, store))),
    make("div.groups.cards", {}, CARDS.map(([href, title, text]) => make("section.panel", {}, make("h2", {}, link(href, title)), soft(text)))),
    panel({
      title: "Spaces", route: "spaces", empty: "There is no space yet. To compare words, run: firth space STORE words",
      draw: (rows) => table(rows, columns, { numbers: ["Items", "Dimensions"] }),
    }),
  ];
}
