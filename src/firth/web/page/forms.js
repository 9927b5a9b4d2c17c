// Forms and their fields. A form's whole state is in the URL, so submitting one is only a visit.
// `query` is always the URL's parameters, from which the field called `name` takes its value.
import { make } from "./dom.js";
import { navigate, url } from "./urls.js";

/** The name of the space that the server uses when a request names none. */
export const DEFAULT_SPACE = "words";

/** The attributes of a field that must be filled in. */
export const REQUIRED = { required: true };

function submit(event) {
  event.preventDefault();
  const data = new FormData(event.target);
  const trimmedValues = (name) => data.getAll(name).map((value) => value.trim());
  const parameters = Object.fromEntries([...data.keys()].map((name) => [name, trimmedValues(name)]));
  navigate(url(location.pathname, parameters));
}

/** Makes a form with a button to send it. Fields that are folded into a <details> come after the button. */
export function form(buttonLabel, ...fields) {
  const present = fields.flat().filter(Boolean);
  const unfolded = present.filter((element) => element.tagName !== "DETAILS");
  const folded = present.filter((element) => element.tagName === "DETAILS");
  const button = make("button", { type: "submit" }, buttonLabel);
  return make("form", { onsubmit: submit }, unfolded, button, folded);
}

/** Makes a labelled text field, whose input has any further `attributes`. */
export function field(label, name, query, placeholder, attributes = {}) {
  const input = make("input", {
    name,
    placeholder,
    value: query.get(name),
    dir: "auto",
    autocomplete: "off",
    maxlength: 1000,
    spellcheck: "false",
    autocapitalize: "off",
    ...attributes,
  });
  return make("label.grows", {}, label, input);
}

/** Makes a menu that sends its form when it is changed. `options` are pairs of a value and its label. */
export function choice(label, name, query, options) {
  const current = query.get(name);
  const isUnlisted = current && !options.some(([value]) => value === current);
  const offered = isUnlisted ? [...options, [current, current]] : options;
  const items = offered.map(([value, text]) => make("option", { value, selected: value === current }, text));
  const menu = make("select", { name, onchange: (event) => event.target.form.requestSubmit() }, items);
  return make("label", {}, label, menu);
}

/** Makes hidden inputs, which carry a parameter's values through a form. */
export function hidden(name, values) {
  return values.map((value) => make("input", { type: "hidden", name, value }));
}

/** Returns the name of the space that a view uses, which is null for the server's default. */
export function spaceNameOf(query, store) {
  if (query.get("space")) return query.get("space");
  const names = store.spaces.map((space) => space.name);
  return names.includes(DEFAULT_SPACE) ? null : names[0];
}

/** Returns the row of "spaces" for a name that `spaceNameOf` gave, if the store has that space. */
export function findSpace(store, name) {
  return store.spaces.find((space) => space.name === (name ?? DEFAULT_SPACE));
}

/** Makes a menu of the store's spaces, or null if there is no choice. `blank` labels the option that names none. */
export function spaceChoice(query, store, { label = "Space", name = "space", blank = DEFAULT_SPACE } = {}) {
  if (store.spaces.length < 2) return null;
  const options = store.spaces.filter((space) => space.name !== blank).map((space) => [space.name, space.name]);
  const offersBlank = blank !== DEFAULT_SPACE || findSpace(store, DEFAULT_SPACE);
  if (offersBlank) options.unshift(["", blank]);
  return choice(label, name, query, options);
}
