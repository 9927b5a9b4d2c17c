import { ask } from "./api.js";
import { decimal, fill, found, here, link, make, soft, url, word } from "./dom.js";

const PATIENCE = " The first question of a kind may have to study the whole corpus, which is done only once.";

// The shares that are no context's.
const PARTS = {
  remainder: "all the rest",
  spelling: "alike in spelling",
  latent: "similar patterns",
  expected: "predicted patterns",
  offset: "parallel vectors",
  members: "similar members",
  overlap: "what members share",
  association: "equally close",
};

/** An error's message. Where it offers close spellings of a word in the URL, they are links. */
export function fault(error) {
  const [, cause, close] = error.message.match(/^(.*?)(?: Close spellings: (.*)\.)?$/s);
  const [name] = [...new URLSearchParams(location.search)].find(([, value]) => cause.includes(`'${value}'`)) ?? [];
  const offers = close?.split(", ").map((own, at) => [at ? ", " : "", name ? link(here({ [name]: own }), word(own)) : own]);
  return make("p.fault", { role: "alert" }, cause, offers && [" Did you mean ", offers, "?"]);
}

/** Stands in for what `promise` gives. */
export function later(promise) {
  const place = make("div", { "aria-busy": "true" }, make("p.waiting", {}, "Working…", make("span", {}, PATIENCE)));
  promise
    .then((content) => fill(place, content), (error) => error.name === "AbortError" || fill(place, fault(error)))
    .then(() => place.removeAttribute("aria-busy"));
  return place;
}

export function box(title, hint, ...content) {
  return make("section.panel", {}, make("header", {}, make("h2", {}, title), make("span.soft.small", {}, hint)), content);
}

/** The rows of one route, as `draw` shows them, with their notes and a link to them as CSV, which has `saved` rows if that is given. */
export function panel({ title, hint, route, parameters, draw, saved, empty = "Nothing was found." }) {
  const href = url(`/api/${route}`, { ...parameters, k: saved ?? parameters?.k, format: "csv" });
  const content = ask(route, parameters).then(({ rows, notes, total }) => {
    if (rows.length) whole.firstChild.append(make("a.download", { href, download: "", title: saved ? `Download up to ${saved} rows` : "Download these rows" }, "CSV"));
    // A space that is out of date is named once, above the view.
    const own = notes.filter((note) => !note.includes("out of date")).map((note) => make("p.note", {}, note.replace(/ See --\S+$/, "")));
    return [own, rows.length ? draw(rows, total) : soft(empty)];
  });
  const whole = box(title, hint, later(content));
  return whole;
}

/** `columns` maps each heading to a function of a row. Those in `numbers` stand at the right. */
export function table(rows, columns, { numbers = [], ruled = true } = {}) {
  const cell = (tag, heading, content) => make(numbers.includes(heading) ? `${tag}.end` : tag, {}, content);
  const head = make("tr", {}, Object.keys(columns).map((heading) => cell("th", heading, heading)));
  const body = rows.map((row) => make("tr", {}, Object.entries(columns).map(([heading, of]) => cell("td", heading, of(row)))));
  return make("div.scrolls", {}, make(ruled ? "table.ruled" : "table", {}, make("thead", {}, head), make("tbody", {}, body)));
}

/** A bar from zero to `value`, on a scale from `low` to `high`. */
export function gauge(value, { low = 0, high = 1, kind = "", label = decimal(value) } = {}) {
  const percent = (length) => `${(100 * Math.max(0, length)) / (high - low || 1)}%`;
  const [from, to] = [Math.max(low, Math.min(0, value)), Math.min(high, Math.max(0, value))];
  const name = ["span.fill", value < 0 ? "negative" : kind].filter(Boolean).join(".");
  const bar = make(name, { style: { left: percent(from - low), width: percent(to - from) } });
  return make("span.gauge", {}, make("span.track", { "aria-hidden": "true" }, bar), label);
}

/** Shares as bars. One with a line of text is a link that chooses it. The remainder may run off the scale. */
export function shares(rows, chosen) {
  const values = rows.filter((row) => row.kind !== "remainder" || rows.length < 2).map((row) => row.share ?? 0);
  const scale = { low: Math.min(0, ...values), high: Math.max(0, ...values) };
  return rows.map((row) => {
    const hasText = Boolean(row.line_a || row.line_b);
    const kind = row.kind === "indirect" ? "faint" : !row.context || row.kind in PARTS ? "other" : "";
    const bar = row.share == null ? "" : row.kind === "remainder" && row.share > scale.high
      ? make("span.gauge", {}, make("span.track"), decimal(row.share))
      : gauge(row.share, { ...scale, kind });
    const name = make("bdi", {}, row.context || (PARTS[row.kind] ?? row.kind));
    const choosing = { href: here({ context: row.context }), "aria-current": row === chosen && "true", "data-stays": "" };
    return hasText ? make("a.share", choosing, name, bar) : make("div.share", {}, name, bar);
  });
}

export function chosenShare(rows, query) {
  const quoted = rows.filter((row) => row.line_a || row.line_b);
  return quoted.find((row) => row.context === query.get("context")) ?? quoted[0];
}

let untitled = [];

/** A document's id, which gives way to its title. Those of one drawing are asked for together. */
export function source(id) {
  const label = make("bdi.source", {}, id);
  if (untitled.push(label) === 1) queueMicrotask(entitle);
  return label;
}

function entitle() {
  const byId = Map.groupBy(untitled, (label) => label.textContent);
  untitled = [];
  for (const ids = [...byId.keys()]; ids.length;) {
    const retitle = (row) => row.title && byId.get(row.id).forEach((label) => fill(label, row.title.replace(/^(.{60}).+/su, "$1…")));
    ask("titles", { id: ids.splice(0, 20) }).then(({ rows }) => rows.forEach(retitle), () => {});
  }
}

export const lineUrl = (line) => url("/document", { id: line.id, field: line.field, start: line.start, end: line.end });

/** A line that leads to its place in its document, with some words marked. */
export function quotation(id, line, words = []) {
  const href = url("/document", { id, find: line.split(" … ") });
  return line && make("a.text", { href, dir: "auto" }, found(line, words), " ", source(id));
}

export const list = (items) => make("ul.quotes", {}, items.map((item) => make("li", { dir: "auto" }, item)));

export function lines(rows) {
  return list(rows.map((row) => make("a.text", { href: lineUrl(row) }, row.left, make("mark", {}, row.match), row.right, " ", source(row.id))));
}

export function more(rows, name, shown, most = 1000) {
  const href = here({ [name]: Math.min(most, 3 * shown) });
  const further = shown < most ? make("a", { href, "data-stays": "" }, "Show more") : `These are the first ${most}. The command line gives any number.`;
  return rows.length >= shown && make("p.small.soft", {}, further);
}

/** Each example is a link and the words that it needs. It is offered only if the store has them all. */
export function examples(intro, ...offers) {
  const offered = async ([own, words]) => (await ask("frequency", { word: words.split(" ") })).rows.every((row) => row.status === "ok") && own;
  const chips = (links) => links.some(Boolean) && make("p.chips", {}, links);
  return make("section.panel", {}, make("p", {}, intro), offers.length > 0 && later(Promise.all(offers.map(offered)).then(chips)));
}
