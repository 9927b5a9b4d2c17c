// Addresses. All of a view's state is in its URL.

/** Returns a path with a query. An array repeats its parameter, and null, "" and false are left out. */
export function url(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) {
      if (value != null && value !== "" && value !== false) query.append(name, value);
    }
  }
  return query.size ? `${path}?${query}` : path;
}

/** Returns the address of the current view, with some parameters changed. */
export function currentUrl(changes) {
  const query = new URLSearchParams(location.search);
  const parameters = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  return url(location.pathname, { ...parameters, ...changes });
}

/** Shows the view at an address, as a click on a link would. main.js listens for the event. */
export function navigate(address) {
  dispatchEvent(new CustomEvent("visit", { detail: address }));
}
