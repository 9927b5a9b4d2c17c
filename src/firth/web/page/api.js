import { url } from "./dom.js";

let visit = new AbortController();

/** Gives up on the requests of the view that is being left, so that the server can skip them. */
export function leave() {
  visit.abort();
  visit = new AbortController();
}

export async function fetched(address, signal = visit.signal) {
  let response;
  try {
    response = await fetch(address, { signal });
  } catch (error) {
    throw signal.aborted ? error : new Error("The server does not answer. Is firth serve still running?");
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const rows = isJson ? await response.json() : {};
  if (!response.ok) throw new Error(rows.error ?? `The server answered ${response.status}. Its log says why.`);
  const notes = JSON.parse(response.headers.get("Firth-Notes") ?? "[]");
  return { rows, notes, total: Number(response.headers.get("Firth-Total")) };
}

export const ask = (route, parameters, signal) => fetched(url(`/api/${route}`, parameters), signal);

/** What every view needs to know of the store. */
export async function store() {
  const [info, spaces] = await Promise.all([ask("info"), ask("spaces")]);
  return { ...info.rows[0], spaces: spaces.rows };
}
