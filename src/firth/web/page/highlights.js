// Text with some of its parts marked.
import { make } from "./dom.js";

const MOST_MARKS = 500;

// A match may not start or end between two letters of a script that puts spaces between its words.
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}\\p{sc=Hebrew}\\d]";
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

/** Returns text as children, with each span `[start, end]` marked. Offsets count code points, as Python does. */
export function markSpans(text, spans) {
  const characters = Array.from(text);
  const between = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let position = 0;
  for (const [start, end] of spans) {
    parts.push(between(position, start), make("mark", {}, between(start, end)));
    position = end;
  }
  return [...parts, between(position)];
}

/** Returns a regular expression's source that matches a passage, with any white space between its words. */
function patternOf(passage) {
  const escaped = passage.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return escaped.replace(/\s+/g, "\\s+");
}

/** Returns text as children, with each of some words or passages marked, whatever their case and spacing. */
export function markPassages(text, passages) {
  const patterns = passages.map(patternOf).filter(Boolean);
  if (!patterns.length) return text;
  patterns.sort((a, b) => b.length - a.length); // The longest passage wins.

  // Splitting on a group keeps the matches, as every second part.
  const parts = text.split(new RegExp(`${WORD_EDGE}(${patterns.join("|")})${WORD_EDGE}`, "iu"));
  const marked = parts.slice(0, 2 * MOST_MARKS).map((part, index) => (index % 2 ? make("mark", {}, part) : part));
  const rest = parts.slice(2 * MOST_MARKS).join("");
  return [...marked, rest];
}
