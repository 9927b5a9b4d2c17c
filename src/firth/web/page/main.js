// One view for each path. All of a view's state is in its URL.
import { leave, store } from "./api.js";
import { fill, make } from "./dom.js";
import { fault } from "./panels.js";
import api from "./views/api.js";
import text from "./views/document.js";
import home from "./views/home.js";
import lines from "./views/lines.js";
import phrases from "./views/phrases.js";
import relations from "./views/relations.js";
import search from "./views/search.js";
import why from "./views/why.js";
import word from "./views/word.js";

const VIEWS = { "": home, word, why, lines, search, document: text, relations, phrases, api };
const main = document.getElementById("view");
let [shown, known, visits] = [null, null, 0];

async function settled() {
  for (let tries = 0; tries < 100 && main.querySelector("[aria-busy]"); tries++) await new Promise((done) => setTimeout(done, 30));
}

/** `scroll` and `focus` say where the reader was, if they are to stay there. */
async function render({ scroll, focus } = {}) {
  const [name, query, visit] = [location.pathname.slice(1), new URLSearchParams(location.search), ++visits];
  shown = location.pathname + location.search;
  leave();
  for (const tab of document.querySelectorAll("body > header nav a")) tab.ariaCurrent = tab.pathname === location.pathname ? "page" : null;
  document.title = [[...query.values()].slice(0, 2).join(", "), name, "firth"].filter(Boolean).join(" · ");
  main.style.minHeight = scroll ? `${scroll + innerHeight}px` : "";
  main.ariaBusy = "true";
  try {
    // Counting a store that has just changed takes a moment, so only the first view waits for it.
    const fresh = store().then((own) => (known = own));
    const facts = known ?? (await fresh);
    fresh.catch(() => {});
    const stale = facts.spaces.filter((space) => space.status === "out of date").map((space) => space.name).join(", ");
    const notice = stale && make("p.note", {}, `Documents have changed since these spaces were built: ${stale}. To rebuild them, run `, make("code", {}, "firth spaces STORE --refresh"));
    if (!Object.hasOwn(VIEWS, name)) throw new Error("There is no such page. Choose a view above.");
    const content = await VIEWS[name](query, facts);
    if (visit === visits) fill(main, notice || null, content);
  } catch (error) {
    if (visit === visits) fill(main, fault(error));
  }
  if (visit !== visits) return;
  main.ariaBusy = null;
  scrollTo(0, scroll ?? 0);
  (main.querySelector("input[required]:invalid") ?? main).focus({ preventScroll: true });
  if (scroll == null) main.querySelector(".document mark")?.scrollIntoView({ block: "center" });
  await settled();
  if (visit !== visits) return;
  main.style.minHeight = "";
  if (focus && document.activeElement === main) [...main.querySelectorAll("a")].find((own) => own.href === focus)?.focus({ preventScroll: true });
}

function visit(address, stays = false) {
  history.replaceState({ scroll: scrollY }, "");
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  render(stays ? { scroll: scrollY, focus: location.href } : {});
}

addEventListener("visit", (event) => visit(event.detail));
addEventListener("popstate", (event) => shown === location.pathname + location.search || render(event.state ?? {}));
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const href = link?.getAttribute("href") ?? "";
  const isPlain = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (isPlain && href.startsWith("/") && Object.hasOwn(VIEWS, href.slice(1).split("?")[0])) {
    event.preventDefault();
    visit(href, link.hasAttribute("data-stays"));
  }
});
addEventListener("keydown", (event) => {
  const input = main.querySelector("input:not([type=hidden])");
  if (event.key === "/" && input && !event.target.matches("input, select")) {
    event.preventDefault();
    input.focus();
    input.select();
  }
});

const theme = document.documentElement.dataset;
theme.theme = localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
document.getElementById("theme").addEventListener("click", () => {
  localStorage.setItem("theme", (theme.theme = theme.theme === "dark" ? "light" : "dark"));
});

history.scrollRestoration = "manual";
render();
