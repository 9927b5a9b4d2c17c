import { askForRow } from "../api.js";
import { link, make, word } from "../dom.js";
import { markPassages, markSpans } from "../highlights.js";
import { url } from "../urls.js";

const TITLE_COLUMNS = ["title", "subject", "headline"];

/** Returns a field's text with what the URL points to marked: a span of that field, or passages to find. */
function markedText(record, fieldName, query) {
  if (fieldName !== query.get("field")) return markPassages(String(record[fieldName]), query.getAll("find"));
  const span = [Number(query.get("start")), Number(query.get("end"))];
  return markSpans(record[fieldName], [span]);
}

function metadataEntry(name, value) {
  const text = [value].flat().join(", ");
  return make("span", {}, word(name), ": ", word(text));
}

/** Shows one document: its title, its metadata and its fields of text. */
export default async function documentView(query, store) {
  const record = await askForRow("document", { id: query.get("id") });
  const titleColumn = TITLE_COLUMNS.find((name) => record[name]);
  const heading = make("h1", { dir: "auto" }, titleColumn ? markedText(record, titleColumn, query) : record.id);

  const headingColumn = titleColumn ?? "id";
  const metadata = Object.keys(record)
    .filter((name) => name !== headingColumn && !store.fields.includes(name))
    .map((name) => metadataEntry(name, record[name]));
  const similar = link(url("/search", { like: record.id }), "Similar documents");

  const fieldNames = store.fields.filter((name) => record[name] && name !== titleColumn);
  const texts = fieldNames.map((name) => [
    fieldNames.length > 1 && make("h2", {}, word(name)),
    make("p.text", {}, markedText(record, name, query)),
  ]);
  return make("article.panel.document", {}, heading, make("p.actions.soft", {}, metadata, similar), texts);
}
