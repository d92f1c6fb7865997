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
import { follow, refresh, run, subscribe } from "./state.js";
import { showError, toastElement } from "./toast.js";

const pages = {
  clusters: new ClustersPage(),
  search: new SearchPage(),
  rules: new RulesPage(),
  decisions: new DecisionsPage(),
};
const visit = (name) => go(name, pages[name].place);
const currentName = () => Object.keys(pages).find((n) => n === currentRoute().page) ?? "clusters";

const [title, meters, body] = [h("span"), h("div.meters.aside"), h("div.page")];
const tabs = Object.keys(pages).map((name, index) =>
  keyButton(name[0].toUpperCase() + name.slice(1), `${index + 1}`, () => visit(name), { name }));

function showRoute() {
  const name = currentName();
  for (const tab of tabs) tab.ariaCurrent = tab.name === name ? "page" : null;
  if (body.firstChild !== pages[name].element) fill(body, pages[name].element);
  pages[name].show(currentRoute());
}

function meter(label, shareOf) {
  const total = (weigh) => run.clusters.reduce((sum, cluster) => sum + cluster.size * weigh(cluster), 0);
  const value = total(shareOf) / (total(() => 1) || 1);
  return h("label", { title: "Of the relations in clusters" }, label, h("progress", { value }), h("b", percent(value)));
}

let hasStarted = false;
subscribe((change) => {
  fill(title, run.overview.title);
  document.title = `${run.overview.title} · relclust`;
  fill(
    meters,
    meter("Decided", ({ state }) => state === "named" || state === "rejected"),
    run.isCovering ? h("span", "Matching the rules…") : run.coverage && meter("Rules cover", (c) => c.coverage),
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
    keyButton("Undo", "u", () => undo()),
    keyButton("Keys", "?", showHelp),
  ),
  body,
  toastElement,
);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
follow();
onRoute(() => hasStarted && showRoute());
listen(() => hasStarted && {
  ...Object.fromEntries(Object.keys(pages).map((name, index) => [index + 1, () => visit(name)])),
  ...pages[currentName()].keys,
  u: () => undo(),
  "Ctrl+z": () => undo(),
  "?": showHelp,
});
refresh().then(() => post("warm-up"));
