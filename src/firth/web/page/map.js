// Words as points, each with its label wherever there is room.
import { make } from "./dom.js";

const [MARGIN, SIZE] = [22, 14];
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 ${SIZE}px system-ui, "Noto Sans", sans-serif`;

function overlap(a, b) {
  const along = (start, length) => Math.min(a[start] + a[length], b[start] + b[length]) - Math.max(a[start], b[start]);
  return Math.max(0, along("x", "width")) * Math.max(0, along("y", "height"));
}

function place(point, width, taken, frame) {
  const height = SIZE + 2;
  const options = [6, 18, 32].flatMap((gap) => [
    [gap, -height / 2], [-gap - width, -height / 2], [-width / 2, -gap - height], [-width / 2, gap],
    [gap / 2, -gap - height], [gap / 2, gap], [-gap / 2 - width, -gap - height], [-gap / 2 - width, gap],
  ]).map(([x, y]) => ({ x: point.x + x, y: point.y + y, width, height }));
  const cost = (own) => Math.round(taken.reduce((sum, other) => sum + overlap(own, other), 3 * (width * height - overlap(own, frame))));
  return options.reduce((best, own) => (cost(own) < cost(best) ? own : best));
}

/** `own` is the item at the centre of interest, if there is one. */
export function map(rows, own, hrefOf) {
  const frame = { x: 0, y: 0, width: Math.min(620, innerWidth - 70), height: 420 };
  const [across, down] = [["x", frame.width, 2.5 * MARGIN], ["y", frame.height, MARGIN]].map(([axis, length, margin]) => {
    const [low, high] = [Math.min, Math.max].map((end) => end(...rows.map((row) => row[axis])));
    return (value) => (high > low ? margin + ((value - low) / (high - low)) * (length - 2 * margin) : length / 2);
  });
  const points = rows.map((row) => ({ item: row.item, x: across(row.x), y: down(row.y) }));
  const taken = points.map(({ x, y }) => ({ x: x - 5, y: y - 5, width: 10, height: 10 }));
  const marks = points.map((point) => {
    const label = place(point, ruler.measureText(point.item).width, taken, frame);
    taken.push(label);
    const [x2, y2] = [["x", "width"], ["y", "height"]].map(([at, size]) => Math.min(Math.max(point[at], label[at]), label[at] + label[size]));
    return make(point.item === own ? "svg:a.own" : "svg:a", { href: hrefOf(point.item) },
      make("line", { x1: point.x, y1: point.y, x2, y2 }),
      make("circle", { cx: point.x, cy: point.y, r: point.item === own ? 5 : 3.5 }),
      make("text", { x: label.x, y: label.y + SIZE - 1, "font-size": SIZE }, point.item));
  });
  return make("svg.map", { viewBox: `0 0 ${frame.width} ${frame.height}`, role: "group", "aria-label": "A map of the neighbours" }, marks);
}
