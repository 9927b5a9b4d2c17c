// Words as points, each with its label wherever there is room. A box is { x, y, width, height }, in pixels.
import { make } from "./dom.js";

const MOST_WIDTH = 620;
const HEIGHT = 420;
const PAGE_MARGINS = 70;
const MARGIN_X = 55;
const MARGIN_Y = 22;
const FONT_SIZE = 14;
const LABEL_HEIGHT = FONT_SIZE + 2;
const LABEL_GAPS = [6, 18, 32]; // From the point, nearest first.
const POINT_CLEARANCE = 5;
const OUTSIDE_PENALTY = 3; // Leaving the frame is this many times as bad as covering something.

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 ${FONT_SIZE}px system-ui, "Noto Sans", sans-serif`;

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Returns a function that spreads `values` along a side of the frame, short of a margin at each end. */
function scale(values, length, margin) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  return (value) => (high > low ? margin + ((value - low) / (high - low)) * (length - 2 * margin) : length / 2);
}

function sharedArea(a, b) {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

function boxAround({ x, y }) {
  return { x: x - POINT_CLEARANCE, y: y - POINT_CLEARANCE, width: 2 * POINT_CLEARANCE, height: 2 * POINT_CLEARANCE };
}

/** Returns the boxes that a point's label might take, in order of preference. */
function candidateBoxes(point) {
  const { width } = ruler.measureText(point.item);
  const height = LABEL_HEIGHT;
  const offsets = LABEL_GAPS.flatMap((gap) => [
    [gap, -height / 2], // right
    [-gap - width, -height / 2], // left
    [-width / 2, -gap - height], // above
    [-width / 2, gap], // below
    [gap / 2, -gap - height], // above right
    [gap / 2, gap], // below right
    [-gap / 2 - width, -gap - height], // above left
    [-gap / 2 - width, gap], // below left
  ]);
  return offsets.map(([x, y]) => ({ x: point.x + x, y: point.y + y, width, height }));
}

/** Returns the box for a point's label that least covers the boxes already taken, and least leaves the frame. */
function placeLabel(point, takenBoxes, frame) {
  function cost(box) {
    const areaOutside = box.width * box.height - sharedArea(box, frame);
    let total = OUTSIDE_PENALTY * areaOutside;
    for (const taken of takenBoxes) total += sharedArea(box, taken);
    return Math.round(total);
  }
  return candidateBoxes(point).reduce((best, box) => (cost(box) < cost(best) ? box : best));
}

/** Draws a point, its label, and a line from the point to the nearest edge of the label. */
function labelledPoint(point, label, { href, isCentre }) {
  const line = make("line", {
    x1: point.x,
    y1: point.y,
    x2: clamp(point.x, label.x, label.x + label.width),
    y2: clamp(point.y, label.y, label.y + label.height),
  });
  const dot = make("circle", { cx: point.x, cy: point.y, r: isCentre ? 5 : 3.5 });
  const text = make("text", { x: label.x, y: label.y + FONT_SIZE - 1, "font-size": FONT_SIZE }, point.item);
  return make(isCentre ? "svg:a.centre" : "svg:a", { href }, line, dot, text);
}

/** Draws the rows of "map", each as a link to `hrefOf(item)`. `centreItem`, if there is one, stands out. */
export function wordMap(rows, centreItem, hrefOf) {
  const frame = { x: 0, y: 0, width: Math.min(MOST_WIDTH, innerWidth - PAGE_MARGINS), height: HEIGHT };
  const scaleX = scale(rows.map((row) => row.x), frame.width, MARGIN_X);
  const scaleY = scale(rows.map((row) => row.y), frame.height, MARGIN_Y);
  const points = rows.map((row) => ({ item: row.item, x: scaleX(row.x), y: scaleY(row.y) }));

  const takenBoxes = points.map(boxAround);
  const marks = [];
  for (const point of points) {
    const label = placeLabel(point, takenBoxes, frame);
    takenBoxes.push(label);
    marks.push(labelledPoint(point, label, { href: hrefOf(point.item), isCentre: point.item === centreItem }));
  }
  const viewBox = `0 0 ${frame.width} ${frame.height}`;
  return make("svg.map", { viewBox, role: "group", "aria-label": "A map of the neighbours" }, marks);
}
