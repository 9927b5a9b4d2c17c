import { ask } from "../api.js";
import { count, link, make, soft, word } from "../dom.js";
import { spaceNameOf } from "../forms.js";
import { box, later, panel, table, wordLink } from "../panels.js";
import { url } from "../urls.js";

const COMMON_WORDS = 1000;
const SAMPLE_SIZE = 8;
const LONG_WORD = /^\p{L}{6,}$/u;

const CARDS = [
  { href: "/word", title: "A word", text: "Its neighbours, its typical contexts, its senses and its lines." },
  { href: "/why", title: "Why?", text: "Any similarity, split into shares, down to the text behind each." },
  { href: "/search", title: "Search", text: "Documents, with facets and every score explained." },
  { href: "/relations", title: "Relations", text: "Analogies, and the patterns that join two words." },
  { href: "/phrases", title: "Phrases", text: "Two sentences compared, with their grammar drawn." },
];

const SPACE_COLUMNS = {
  Space: (space) => link(url("/word", { space: space.name }), word(space.name)),
  Rows: (space) => space.rows ?? "imported",
  Documents: documentsOf,
  Status: (space) => space.status,
  Items: (space) => count(space.items),
  Dimensions: (space) => count(space.dimensions),
};

/** Says which documents a space was counted from. An imported space has none. */
function documentsOf(space) {
  if (space.where.length) return space.where.join(" and ");
  return space.rows ? "all" : null;
}

/** Returns some of a space's words that are common, but long enough to have something to say. */
async function sampleWords(space) {
  const { rows } = await ask("complete", { k: COMMON_WORDS, space });
  const commonWords = rows.map((row) => row.item);
  const rarerHalf = commonWords.slice(Math.floor(commonWords.length / 2));
  const longWords = rarerHalf.filter((item) => LONG_WORD.test(item));
  const candidates = longWords.length >= SAMPLE_SIZE ? longWords : commonWords;
  const step = Math.ceil(candidates.length / SAMPLE_SIZE);
  return candidates.filter((_, index) => index % step === 0);
}

/** Shows links to a few words of a space, for a reader who has none in mind. */
export function wordsToTry(space) {
  const chips = (items) => make("p.chips", {}, items.map((item) => wordLink(item, { space })));
  return later(sampleWords(space).then(chips));
}

function storeSize(store) {
  return soft(
    ["This store has ", count(store.documents), " documents"],
    [" and ", count(store.tokens), " words"],
    [", of which ", count(store.types), " are distinct."],
  );
}

function card({ href, title, text }) {
  return make("section.panel", {}, make("h2", {}, link(href, title)), soft(text));
}

function spacesPanel() {
  return panel({
    title: "Spaces",
    route: "spaces",
    draw: (rows) => table(rows, SPACE_COLUMNS, { numbers: ["Items", "Dimensions"] }),
    empty: "There is no space yet. To compare words, run: firth space STORE words",
  });
}

/** Shows the store's size, words to start with, the other views and the spaces. */
export default function homeView(query, store) {
  return [
    make("div", {}, make("h1", {}, "Words, and the company they keep"), storeSize(store)),
    store.spaces.length > 0 && box("Start with a word", "", wordsToTry(spaceNameOf(query, store))),
    make("div.groups.cards", {}, CARDS.map(card)),
    spacesPanel(),
  ];
}
