import { fetched } from "../api.js";
import { link, make, soft } from "../dom.js";
import { box, table } from "../panels.js";

export default async function api() {
  const { rows: spec } = await fetched("/openapi.json");
  const routes = Object.entries(spec.paths).map(([path, { get }]) => ({ path: path.replace("{name}", spec.info.title), ...get }));
  const named = (own) => (own.required ? make("strong", {}, `${own.name} `) : `${own.name} `);
  const columns = {
    Route: (route) => make("code", {}, route.path),
    Gives: (route) => route.description,
    Parameters: (route) => make("code", {}, (route.parameters ?? []).filter((own) => own.in === "query" && own.name !== "format").map(named)),
  };
  return [
    make("div", {}, make("h1", {}, "The API"), soft("Each route gives the rows of the command of its name, as JSON or, with format=csv, as CSV. ",
      "Required parameters are bold. ", link("/openapi.json", "openapi.json"), " has the details.")),
    [...Map.groupBy(routes, (route) => route.tags[0])].map(([tag, own]) => box(tag, "", table(own, columns))),
  ];
}
