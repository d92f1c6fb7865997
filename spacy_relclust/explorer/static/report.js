// Starts the offline report, and a notebook's frame, from the data in the page.
import { decisionBadge } from "./cluster-list.js";
import { h, number, plural, signatureKey, signatureText, typePair } from "./dom.js";
import { exampleRow, roleKey } from "./examples.js";
import { funnel } from "./funnel.js";
import { Overview } from "./overview.js";

const report = JSON.parse(document.getElementById("data").textContent);
const isDecided = report.clusters.some((cluster) => cluster.state !== "undecided");
const overview = new Overview({
  onOpen: (cluster) => showExamples(signatureText(cluster.name), cluster),
  colourings: isDecided ? ["decision", "types"] : ["types"],
});

function showExamples(title, cluster) {
  const facts = [typePair(cluster.types), plural(cluster.size, "relation"), cluster.note];
  const panel = h(
    "div.panel",
    h(
      "header",
      h("h2", title),
      decisionBadge(cluster),
      h("span.muted", facts.filter(Boolean).join(" · ")),
      h("button.aside", { onclick: () => overview.present(null) }, "Bubbles ", h("kbd", "Esc")),
    ),
    h(
      "p.caption",
      `${number(cluster.examples.length)} of ${number(cluster.size)}`,
      h("small", signatureKey(title)),
      roleKey(),
    ),
    h(
      "div.examples",
      cluster.examples.map((example) => exampleRow(example)),
    ),
  );
  overview.present(panel, cluster.id);
}

function showOrphans() {
  const size = report.summary.orphans;
  showExamples("Orphans", { state: "undecided", types: [], size, examples: report.orphans });
}

const notes = [
  report.why_empty,
  report.total > report.clusters.length &&
    `The ${report.clusters.length} largest of ${number(report.total)} clusters are shown`,
  ...(report.summary?.notes ?? []),
  report.summary && "For every cluster and example, and to name them, run: relclust explore RUN",
].filter(Boolean);

if (report.summary) {
  document.body.append(
    h("header.top", h("h1", h("span.muted", "relclust / "), report.title)),
    funnel(report.summary, { onOrphans: showOrphans, onClusters: () => overview.present(null) }),
  );
}
document.body.append(
  overview.element,
  h(
    "footer.notes",
    notes.map((note) => h("p", note)),
  ),
);
overview.setClusters(report.clusters);

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.target.matches("input, select")) return;
  const offset = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
  if (offset) {
    event.preventDefault();
    overview.list.step(offset);
  }
  if (event.key === "Escape") overview.present(null);
});
