// Scores as bars. A share is a row of an explanation: the part of a score that is due to one context or other cause.
import { decimal, make, word } from "./dom.js";
import { currentUrl } from "./urls.js";

// The labels of the kinds of share that are no context's.
const KIND_LABELS = {
  remainder: "all the rest",
  spelling: "alike in spelling",
  latent: "similar patterns",
  expected: "predicted patterns",
  offset: "parallel vectors",
  members: "similar members",
  overlap: "what members share",
  association: "equally close",
};

/** Draws a bar from zero to `value`, on a scale from `low` to `high`. `shade` is a class for a positive bar. */
export function gauge(value, { low = 0, high = 1, shade = "", label = decimal(value) } = {}) {
  const range = high - low || 1;
  const percent = (length) => `${(100 * Math.max(0, length)) / range}%`;
  const start = Math.max(low, Math.min(0, value));
  const end = Math.min(high, Math.max(0, value));
  const selector = ["span.fill", value < 0 ? "negative" : shade].filter(Boolean).join(".");
  const bar = make(selector, { style: { left: percent(start - low), width: percent(end - start) } });
  return make("span.gauge", {}, make("span.track", { "aria-hidden": "true" }, bar), label);
}

/** Shows the similarity that a view is about, for its heading. */
export function headlineScore(similarity) {
  return make("span.score", {}, decimal(similarity));
}

function hasLine(row) {
  return Boolean(row.line_a || row.line_b);
}

function shadeOf(row) {
  if (row.kind === "indirect") return "faint";
  if (!row.context || row.kind in KIND_LABELS) return "other";
  return "";
}

function shareBar(row, scale) {
  if (row.share == null) return "";
  const isOffScale = row.kind === "remainder" && row.share > scale.high;
  if (isOffScale) return make("span.gauge", {}, make("span.track"), decimal(row.share));
  return gauge(row.share, { ...scale, shade: shadeOf(row) });
}

function shareRow(row, scale, isSelected) {
  const label = word(row.context || (KIND_LABELS[row.kind] ?? row.kind));
  const bar = shareBar(row, scale);
  if (!hasLine(row)) return make("div.share", {}, label, bar);
  const href = currentUrl({ context: row.context });
  return make("a.share", { href, "aria-current": isSelected && "true", "data-stays": "" }, label, bar);
}

/** Draws shares as bars. One with a line of text is a link that selects it. The remainder may run off the scale. */
export function shareChart(rows, selected) {
  const scaledRows = rows.filter((row) => row.kind !== "remainder" || rows.length < 2);
  const values = scaledRows.map((row) => row.share ?? 0);
  const scale = { low: Math.min(0, ...values), high: Math.max(0, ...values) };
  return rows.map((row) => shareRow(row, scale, row === selected));
}

/** Returns the share whose lines are to be shown: the one that the URL names, or else the first that has a line. */
export function selectedShare(rows, query) {
  const quotable = rows.filter(hasLine);
  return quotable.find((row) => row.context === query.get("context")) ?? quotable[0];
}
