// Draws the view that the URL names, and follows links, keys and the browser's history.
import { abortRequests, describeStore } from "./api.js";
import { fill, make } from "./dom.js";
import { errorMessage } from "./panels.js";
import apiView from "./views/api.js";
import documentView from "./views/document.js";
import homeView from "./views/home.js";
import linesView from "./views/lines.js";
import phrasesView from "./views/phrases.js";
import relationsView from "./views/relations.js";
import searchView from "./views/search.js";
import whyView from "./views/why.js";
import wordView from "./views/word.js";

// The view of each path. It takes the URL's parameters and what `describeStore` gives, and returns children to show.
const VIEWS = {
  "": homeView,
  word: wordView,
  why: whyView,
  lines: linesView,
  search: searchView,
  document: documentView,
  relations: relationsView,
  phrases: phrasesView,
  api: apiView,
};
const POLL_MILLISECONDS = 30;
const MOST_POLLS = 100;

const main = document.getElementById("view");
let shownAddress = null;
let knownStore = null;
let renderCount = 0;

function currentAddress() {
  return location.pathname + location.search;
}

/** Counting a store that has just changed takes a moment, so only the first view waits for it. */
async function latestStore() {
  const refreshing = describeStore().then((store) => {
    knownStore = store;
  });
  if (knownStore) refreshing.catch(() => {});
  else await refreshing;
  return knownStore;
}

function staleSpacesNotice(store) {
  const names = store.spaces.filter((space) => space.status === "out of date").map((space) => space.name);
  if (!names.length) return null;
  const advice = `Documents have changed since these spaces were built: ${names.join(", ")}. To rebuild them, run `;
  return make("p.note", {}, advice, make("code", {}, "firth spaces STORE --refresh"));
}

/** Returns the children of a view, or the message of the error that stopped it. */
async function contentOf(viewName, query) {
  try {
    const store = await latestStore();
    if (!Object.hasOwn(VIEWS, viewName)) throw new Error("There is no such page. Choose a view above.");
    return [staleSpacesNotice(store), await VIEWS[viewName](query, store)];
  } catch (error) {
    return errorMessage(error);
  }
}

function updateTabsAndTitle(viewName, query) {
  for (const tab of document.querySelectorAll("body > header nav a")) {
    tab.ariaCurrent = tab.pathname === location.pathname ? "page" : null;
  }
  const subject = [...query.values()].slice(0, 2).join(", ");
  document.title = [subject, viewName, "firth"].filter(Boolean).join(" · ");
}

/** Waits until no panel is loading, or for a few seconds at most. */
async function panelsLoaded() {
  for (let polls = 0; polls < MOST_POLLS && main.querySelector("[aria-busy]"); polls++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

function focusLink(href) {
  const link = [...main.querySelectorAll("a")].find((candidate) => candidate.href === href);
  link?.focus({ preventScroll: true });
}

/** Draws the URL's view. If the reader is to stay in place, `scroll` is how far down and `focus` is a link's URL. */
async function render({ scroll, focus } = {}) {
  renderCount += 1;
  const renderNumber = renderCount;
  const isSuperseded = () => renderNumber !== renderCount;
  const viewName = location.pathname.slice(1);
  const query = new URLSearchParams(location.search);
  shownAddress = currentAddress();
  abortRequests();
  updateTabsAndTitle(viewName, query);
  // While its panels load, the page must be tall enough to scroll back to the reader's place.
  main.style.minHeight = scroll ? `${scroll + innerHeight}px` : "";
  main.ariaBusy = "true";

  const content = await contentOf(viewName, query);
  if (isSuperseded()) return;
  fill(main, content);
  main.ariaBusy = null;
  scrollTo(0, scroll ?? 0);
  const emptyField = main.querySelector("input[required]:invalid");
  (emptyField ?? main).focus({ preventScroll: true });
  if (scroll == null) main.querySelector(".document mark")?.scrollIntoView({ block: "center" });

  await panelsLoaded();
  if (isSuperseded()) return;
  main.style.minHeight = "";
  if (focus && document.activeElement === main) focusLink(focus);
}

function visit(address, { staysInPlace = false } = {}) {
  history.replaceState({ scroll: scrollY }, "");
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  render(staysInPlace ? { scroll: scrollY, focus: location.href } : {});
}

function followHistory(event) {
  // A jump within the page, such as the skip link's, changes only the fragment.
  if (shownAddress !== currentAddress()) render(event.state ?? {});
}

/** Follows a plain click on a link to a view without loading the page again. */
function followLink(event) {
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const link = event.target.closest("a");
  const href = link?.getAttribute("href") ?? "";
  const viewName = href.slice(1).split("?")[0];
  if (!href.startsWith("/") || !Object.hasOwn(VIEWS, viewName)) return;
  event.preventDefault();
  visit(href, { staysInPlace: link.hasAttribute("data-stays") });
}

function focusFieldOnSlash(event) {
  const input = main.querySelector("input:not([type=hidden])");
  if (event.key !== "/" || !input || event.target.matches("input, select")) return;
  event.preventDefault();
  input.focus();
  input.select();
}

/** The theme follows the system's until the reader switches it. */
function setUpTheme() {
  const { dataset } = document.documentElement;
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = localStorage.getItem("theme") ?? systemTheme;
  document.getElementById("theme").addEventListener("click", () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", dataset.theme);
  });
}

addEventListener("visit", (event) => visit(event.detail));
addEventListener("popstate", followHistory);
addEventListener("click", followLink);
addEventListener("keydown", focusFieldOnSlash);
setUpTheme();
history.scrollRestoration = "manual";
render();
