// A field that offers a space's items as it is typed in: a combobox, in ARIA's terms.
import { ask } from "./api.js";
import { count, fill, make, word } from "./dom.js";
import { field } from "./forms.js";

const NO_OFFER = -1;
const ARROW_STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** The list of offers under an input, which are rows of "complete". */
class Completions {
  offers = [];
  active = NO_OFFER;
  request = new AbortController();

  constructor(input, id) {
    this.input = input;
    this.list = make("ul", { id, role: "listbox", "aria-label": "Completions", hidden: true });
    input.addEventListener("input", () => this.update());
    input.addEventListener("keydown", (event) => this.onKey(event));
    input.addEventListener("blur", () => this.close());
  }

  async update() {
    this.request.abort();
    if (!this.input.value.trim()) {
      this.close();
      return;
    }
    this.request = new AbortController();
    const parameters = { prefix: this.input.value.trimStart(), space: this.input.form.elements.space?.value };
    // Completion is only a help: the form says what is wrong once it is sent.
    const answer = await ask("complete", parameters, this.request.signal).catch(() => null);
    if (answer && document.activeElement === this.input) this.show(answer.rows);
  }

  onKey(event) {
    const step = ARROW_STEPS[event.key];
    if (step && this.offers.length) {
      event.preventDefault();
      this.move(step);
    } else if (event.key === "Enter" && this.active !== NO_OFFER) {
      this.accept(event, this.offers[this.active]);
    } else if (event.key === "Escape") {
      this.close();
    }
  }

  /** Moves round a ring of the offers and the typed text. */
  move(step) {
    const last = this.offers.length - 1;
    let next = this.active + step;
    if (next > last) next = NO_OFFER;
    else if (next < NO_OFFER) next = last;
    this.show(this.offers, next);
  }

  accept(event, offer) {
    event.preventDefault();
    this.input.value = offer.item;
    this.close();
    if (this.input.form.checkValidity()) this.input.form.requestSubmit();
  }

  close() {
    this.show([]);
  }

  show(offers, active = NO_OFFER) {
    this.request.abort();
    this.offers = offers;
    this.active = active;
    this.list.hidden = !offers.length;
    this.input.setAttribute("aria-expanded", String(offers.length > 0));
    this.input.setAttribute("aria-activedescendant", active === NO_OFFER ? "" : this.optionId(active));
    const options = offers.map((offer, index) => this.option(offer, index));
    fill(this.list, options);
  }

  optionId(index) {
    return `${this.list.id}-${index}`;
  }

  option(offer, index) {
    const attributes = {
      id: this.optionId(index),
      role: "option",
      "aria-selected": String(index === this.active),
      onmousedown: (event) => this.accept(event, offer),
    };
    return make("li", attributes, word(offer.item), make("span.soft.small", {}, count(offer.frequency)));
  }
}

/** Makes a required text field that offers the items of its form's space. */
export function completingField(label, name, query, placeholder) {
  const listId = `offers-${name}`;
  const element = field(label, name, query, placeholder, {
    role: "combobox",
    "aria-controls": listId,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    required: true,
  });
  const completions = new Completions(element.querySelector("input"), listId);
  element.classList.add("completing");
  element.append(completions.list);
  return element;
}
