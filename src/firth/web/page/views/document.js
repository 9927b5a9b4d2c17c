import { ask } from "../api.js";
import { found, link, make, marked, url, word } from "../dom.js";

export default async function text(query, store) {
  const { rows: [record] } = await ask("document", { id: query.get("id") });
  const shown = (name) => (name === query.get("field")
    ? marked(record[name], [["start", "end"].map((edge) => Number(query.get(edge)))])
    : found(String(record[name]), query.getAll("find")));
  const title = ["title", "subject", "headline"].find((name) => record[name]);
  const fields = store.fields.filter((name) => record[name] && name !== title);
  const facts = Object.entries(record).filter(([name]) => name !== title && !store.fields.includes(name) && (title || name !== "id"));
  return make("article.panel.document", {},
    make("h1", { dir: "auto" }, title ? shown(title) : record.id),
    make("p.actions.soft", {}, facts.map(([name, value]) => make("span", {}, word(name), ": ", word([value].flat().join(", ")))),
      link(url("/search", { like: record.id }), "Similar documents")),
    fields.map((name) => [fields.length > 1 && make("h2", {}, word(name)), make("p.text", {}, shown(name))]));
}
