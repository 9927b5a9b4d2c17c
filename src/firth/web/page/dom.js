// Every element is made here, and text only ever enters as a text node or an attribute.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "svg:a", "circle", "line", "text"]);

function createElement(tag) {
  if (SVG_TAGS.has(tag)) return document.createElementNS(SVG_NAMESPACE, tag.replace("svg:", ""));
  return document.createElement(tag);
}

/**
 * Makes an element from a tag and its classes, such as "p.soft.small", with children as `fill` takes them.
 * Attributes that start with "on" are listeners, `style` is an object, and those that are false or null are left out.
 */
export function make(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/**
 * Replaces an element's children, and returns the element.
 * Arrays are flattened, and false and null are left out, so `condition && child` is an optional child.
 */
export function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...present);
  return element;
}

/** Shows a word of the corpus, whose direction must not spill into the text around it. */
export function word(text) {
  return make("bdi", {}, text);
}

/** Makes a link. */
export function link(href, ...children) {
  return make("a", { href }, children);
}

/** Makes a paragraph in the paler colour of secondary text. */
export function soft(...children) {
  return make("p.soft", {}, children);
}

/** Shows a whole number with its thousands separated, or nothing for null. */
export function count(value) {
  return make("span.number", {}, value == null ? "" : value.toLocaleString("en"));
}

/** Shows a number to some decimal places, with a true minus sign. */
export function decimal(value, places = 3) {
  return make("span.number", {}, value.toFixed(places).replace("-", "−"));
}
