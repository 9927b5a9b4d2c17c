import { fetchJson } from "../api.js";
import { link, make, soft } from "../dom.js";
import { box, table } from "../panels.js";

function parameterName({ name, required }) {
  return required ? make("strong", {}, `${name} `) : `${name} `;
}

function parameterNames(route) {
  const parameters = route.parameters ?? [];
  const listed = parameters.filter((parameter) => parameter.in === "query" && parameter.name !== "format");
  return make("code", {}, listed.map(parameterName));
}

const COLUMNS = {
  Route: (route) => make("code", {}, route.path),
  Gives: (route) => route.description,
  Parameters: parameterNames,
};

/** Lists the API's routes, from the server's OpenAPI description. */
export default async function apiView() {
  const { rows: openApi } = await fetchJson("/openapi.json");
  const routes = Object.entries(openApi.paths).map(([path, methods]) => ({
    path: path.replace("{name}", openApi.info.title),
    ...methods.get,
  }));
  const routesByTag = Map.groupBy(routes, (route) => route.tags[0]);
  const summary = soft(
    "Each route gives the rows of the command of its name, as JSON or, with format=csv, as CSV. ",
    "Required parameters are bold. ",
    link("/openapi.json", "openapi.json"),
    " has the details.",
  );
  return [
    make("div", {}, make("h1", {}, "The API"), summary),
    [...routesByTag].map(([tag, taggedRoutes]) => box(tag, "", table(taggedRoutes, COLUMNS))),
  ];
}
