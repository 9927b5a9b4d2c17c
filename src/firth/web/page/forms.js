// A form's whole state is in the URL, so submitting one is only a visit.
import { ask } from "./api.js";
import { count, fill, go, make, url, word } from "./dom.js";

export function form(action, ...fields) {
  function submit(event) {
    event.preventDefault();
    const data = new FormData(event.target);
    go(url(location.pathname, Object.fromEntries([...data.keys()].map((key) => [key, data.getAll(key).map((v) => v.trim())]))));
  }
  const all = fields.flat().filter(Boolean);
  const [more, usual] = [true, false].map((folded) => all.filter((own) => (own.tagName === "DETAILS") === folded));
  return make("form", { onsubmit: submit }, usual, make("button", { type: "submit" }, action), more);
}

export function field(label, name, query, placeholder, extra = {}) {
  const attributes = { name, placeholder, value: query.get(name), dir: "auto", autocomplete: "off", maxlength: 1000 };
  return make("label.grows", {}, label, make("input", { ...attributes, spellcheck: "false", autocapitalize: "off", ...extra }));
}

/** `options` are pairs of a value and its label. */
export function choice(label, name, query, options) {
  const chosen = query.get(name);
  const all = chosen && !options.some(([value]) => value === chosen) ? [...options, [chosen, chosen]] : options;
  const items = all.map(([value, text]) => make("option", { value, selected: value === chosen }, text));
  return make("label", {}, label, make("select", { name, onchange: (event) => event.target.form.requestSubmit() }, items));
}

export const hidden = (name, values) => values.map((value) => make("input", { type: "hidden", name, value }));

/** The space that a view uses unless its URL names one. The server's own default needs no name. */
export function spaceOf(query, store, name = "space") {
  const names = store.spaces.map((space) => space.name);
  return query.get(name) || (names.includes("words") ? null : names[0]);
}

export function spaceChoice(query, store, label = "Space", name = "space", blank = "words") {
  const others = store.spaces.map((space) => [space.name, space.name]).filter(([own]) => own !== blank);
  const hasBlank = blank !== "words" || others.length < store.spaces.length;
  return store.spaces.length > 1 && choice(label, name, query, hasBlank ? [["", blank], ...others] : others);
}

/** A field that offers the space's items as it is typed in: a combobox, in ARIA's terms. */
export function completing(label, name, query, placeholder) {
  const id = `offers-${name}`;
  const roles = { role: "combobox", "aria-controls": id, "aria-expanded": "false", "aria-autocomplete": "list" };
  const whole = field(label, name, query, placeholder, { ...roles, required: true });
  const input = whole.querySelector("input");
  const list = make("ul", { id, role: "listbox", "aria-label": "Completions", hidden: true });
  let [offers, active, asking] = [[], -1, new AbortController()];

  function show(rows, at = -1) {
    asking.abort();
    [offers, active, list.hidden] = [rows, at, !rows.length];
    input.setAttribute("aria-expanded", String(rows.length > 0));
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `${id}-${at}`);
    fill(list, rows.map((row, number) => make("li",
      { id: `${id}-${number}`, role: "option", "aria-selected": String(number === at), onmousedown: (event) => take(event, row) },
      word(row.item), make("span.soft.small", {}, count(row.frequency)))));
  }
  function take(event, row) {
    event.preventDefault();
    input.value = row.item;
    show([]);
    if (input.form.checkValidity()) input.form.requestSubmit();
  }
  input.addEventListener("input", async () => {
    asking.abort();
    if (!input.value.trim()) return show([]);
    asking = new AbortController();
    const asked = { prefix: input.value.trimStart(), space: input.form.elements.space?.value };
    // Completion is only a help: the form says what is wrong once it is sent.
    const answer = await ask("complete", asked, asking.signal).catch(() => null);
    if (answer && document.activeElement === input) show(answer.rows);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offers.length) {
      event.preventDefault();
      show(offers, ((active + 1 + step + offers.length + 1) % (offers.length + 1)) - 1);
    } else if (event.key === "Enter" && active >= 0) take(event, offers[active]);
    else if (event.key === "Escape") show([]);
  });
  input.addEventListener("blur", () => show([]));
  whole.classList.add("completing");
  whole.append(list);
  return whole;
}
