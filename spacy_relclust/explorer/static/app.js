// Starts the explorer: the bar at the top, and the page under it.
import { post } from "./api.js";
import { ClustersPage } from "./clusters-page.js";
import { undo } from "./decide.js";
import { DecisionsPage } from "./decisions-page.js";
import { fill, h, percent } from "./dom.js";
import { keyButton, listen, showHelp } from "./keys.js";
import { currentRoute, go, onRoute } from "./route.js";
import { RulesPage } from "./rules-page.js";
import { SearchPage } from "./search-page.js";
import { follow, refresh, run, shareOf, subscribe } from "./state.js";
import { showError, toastElement } from "./toast.js";

const pages = {
  clusters: new ClustersPage(),
  search: new SearchPage(),
  rules: new RulesPage(),
  decisions: new DecisionsPage(),
};
const visit = (name) => go(name, pages[name].place);
const currentName = () => Object.keys(pages).find((n) => n === currentRoute().page) ?? "clusters";
const takeBack = () => pages[currentName()].undo?.() || undo();

const [title, meters, body] = [h("span"), h("div.meters.aside"), h("div.page")];
const problem = h("p.problem", { role: "alert" });
const tabs = Object.keys(pages).map((name, index) =>
  keyButton(name[0].toUpperCase() + name.slice(1), `${index + 1}`, () => visit(name), { name }),
);

function showRoute() {
  const name = currentName();
  for (const tab of tabs) tab.ariaCurrent = tab.name === name ? "page" : null;
  if (body.firstChild !== pages[name].element) fill(body, pages[name].element);
  pages[name].show(currentRoute());
}

function meter(label, title, value) {
  return h("label", { title }, label, h("progress", { value }), h("b", percent(value)));
}

let hasStarted = false;
subscribe((change) => {
  fill(title, run.overview.title);
  document.title = `${run.overview.title} · relclust`;
  const decided = shareOf(run.clusters, ({ state }) => state === "named" || state === "rejected");
  const covered = shareOf(
    run.clusters.filter(({ state }) => state !== "rejected"),
    (c) => c.coverage,
  );
  fill(
    meters,
    meter("Decided", "Of the relations in clusters", decided),
    run.isCovering && h("span", "Matching the rules…"),
    !run.isCovering &&
      run.coverage &&
      meter("Rules cover", "Of the clusters that are not rejected", covered),
  );
  for (const page of Object.values(pages)) page.update(change);
  if (!change.isRegrouped) return;
  // The number in the address meant a cluster that is gone, unless the page has just loaded.
  if (hasStarted) visit(currentName());
  else showRoute();
  hasStarted = true;
});

document.body.append(
  h(
    "header.top",
    h("h1", h("span.muted", "relclust / "), title),
    h("nav.tabs", { "aria-label": "Pages" }, tabs),
    meters,
    keyButton("Undo", "u", takeBack),
    keyButton("Keys", "?", showHelp),
  ),
  problem,
  body,
  toastElement,
);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
follow((message) => problem.textContent !== message && fill(problem, message));
onRoute(() => hasStarted && showRoute());
listen(
  () =>
    hasStarted && {
      ...Object.fromEntries(
        Object.keys(pages).map((name, index) => [index + 1, () => visit(name)]),
      ),
      ...pages[currentName()].keys,
      u: takeBack,
      "Ctrl+z": takeBack,
      "?": showHelp,
    },
);
refresh().then(() => post("warm-up"));
