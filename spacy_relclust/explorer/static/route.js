// The page's place, kept in the address so that reloading and the Back button work.

const listeners = [];

/** For `#clusters?id=3`, `{ page: "clusters", id: "3" }`. */
export function currentRoute() {
  const [page, query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), page };
}

/** Changes the address alone. A step within one kind of view adds nothing to the history. */
export function remember(page, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  const old = currentRoute();
  const isStep = old.page === page && (page !== "clusters" || "id" in old === "id" in parameters);
  history[isStep ? "replaceState" : "pushState"](null, "", `#${page}${query && "?"}${query}`);
}

export function go(page, parameters) {
  remember(page, parameters);
  listeners.forEach((listener) => listener());
}

export function onRoute(listener) {
  listeners.push(listener);
  addEventListener("popstate", listener);
}
