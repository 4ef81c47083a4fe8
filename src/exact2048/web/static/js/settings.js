// What Python wrote into the page: the table of routes and, in the static site only, where its files are.

export const { routes, site } = JSON.parse(document.getElementById("settings").textContent);

const patterns = routes.map((route) => new RegExp(`^${route.pattern}$`));

/** The route for a path, which has `long`, and `steps`: those of "library", "analysis" and "store" that it has. */
export function routeOf(method, path) {
  return routes.find((route, n) => route.method === method && patterns[n].test(path)) ?? { steps: ["library"] };
}
