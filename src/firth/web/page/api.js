// Requests to the server.
import { url } from "./urls.js";

let viewRequests = new AbortController();

/** Gives up on the requests of the view that is being left, so that the server can skip them. */
export function abortRequests() {
  viewRequests.abort();
  viewRequests = new AbortController();
}

/**
 * Fetches an address, and returns its JSON as `rows`, the server's `notes`, and the `total` of rows on all pages.
 * A failure throws an error whose message can be shown to the reader.
 */
export async function fetchJson(address, signal = viewRequests.signal) {
  let response;
  try {
    response = await fetch(address, { signal });
  } catch (error) {
    throw signal.aborted ? error : new Error("The server does not answer. Is firth serve still running?");
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = isJson ? await response.json() : {};
  if (!response.ok) throw new Error(body.error ?? `The server answered ${response.status}. Its log says why.`);
  const notes = JSON.parse(response.headers.get("Firth-Notes") ?? "[]");
  const total = Number(response.headers.get("Firth-Total"));
  return { rows: body, notes, total };
}

/** Asks a route of the API, such as "similar", and returns what `fetchJson` does. */
export function ask(route, parameters, signal) {
  return fetchJson(url(`/api/${route}`, parameters), signal);
}

/** Asks a route that answers with one row, and returns that row. */
export async function askForRow(route, parameters) {
  const { rows } = await ask(route, parameters);
  return rows[0];
}

/** Returns what every view needs to know of the store: the row of "info", and the rows of "spaces" as `spaces`. */
export async function describeStore() {
  const [info, spaces] = await Promise.all([askForRow("info"), ask("spaces")]);
  return { ...info, spaces: spaces.rows };
}
