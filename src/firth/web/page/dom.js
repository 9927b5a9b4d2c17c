// Every element is made here, and text only ever enters as a text node or an attribute.

const SVG_TAGS = new Set(["svg", "svg:a", "circle", "line", "text"]);

/** An element from a name such as "p.soft.small". Attributes that start with "on" are listeners. */
export function make(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.replace("svg:", ""))
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export function url(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) if (value != null && value !== "" && value !== false) query.append(name, value);
  }
  return query.size ? `${path}?${query}` : path;
}

/** This view, with some parameters changed. */
export function here(changes) {
  const now = new URLSearchParams(location.search);
  return url(location.pathname, { ...Object.fromEntries([...now.keys()].map((key) => [key, now.getAll(key)])), ...changes });
}

export function go(address) {
  dispatchEvent(new CustomEvent("visit", { detail: address }));
}

/** A word of the corpus, whose direction must not spill into the text around it. */
export const word = (text) => make("bdi", {}, text);
export const link = (href, ...children) => make("a", { href }, children);
export const soft = (...children) => make("p.soft", {}, children);
export const count = (value) => make("span.number", {}, value == null ? "" : value.toLocaleString("en"));
export const decimal = (value, places = 3) => make("span.number", {}, value.toFixed(places).replace("-", "−"));

/** Offsets count code points, as Python does. */
export function marked(text, spans) {
  const characters = Array.from(text);
  const parts = [];
  let at = 0;
  for (const [start, end] of spans) {
    parts.push(characters.slice(at, start).join(""), make("mark", {}, characters.slice(start, (at = end)).join("")));
  }
  return [...parts, characters.slice(at).join("")];
}

/** Marks each of some words or passages, whatever their case and spacing. */
export function found(text, wanted, most = 500) {
  const patterns = wanted
    .map((own) => own.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+"))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  if (!patterns.length) return text;
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}\\p{sc=Hebrew}\\d]";
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  const parts = text.split(new RegExp(`${edge}(${patterns.join("|")})${edge}`, "iu"));
  const shown = parts.slice(0, 2 * most).map((part, at) => (at % 2 ? make("mark", {}, part) : part));
  return [...shown, parts.slice(2 * most).join("")];
}
