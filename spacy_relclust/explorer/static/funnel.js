// From candidates to clustered relations, with what each stage took away.
import { h, number, plural } from "./dom.js";

/** `links` may hold `onStage(name)`, `onOrphans()` and `onClusters()`, to make steps buttons. */
export function funnel(summary, links) {
  const step = (count, name, onclick) =>
    h(onclick ? "button.step" : "span.step", { onclick }, h("b", count), name);
  const loss = (count, name, onclick) => h("span.loss", step(`−${number(count)}`, name, onclick));
  const duplicates = summary.relations - summary.distinct;
  const clustered = summary.distinct - summary.orphans;
  return h(
    "nav.funnel",
    { "aria-label": "From candidates to clusters" },
    step(number(summary.documents), "documents"),
    step(number(summary.candidates), "candidates"),
    summary.stages.map(({ name, rejected }) =>
      loss(rejected, name.replaceAll("_", " "), links.onStage && (() => links.onStage(name))),
    ),
    step(number(summary.relations), "relations"),
    duplicates > 0 && loss(duplicates, "duplicates"),
    loss(summary.orphans, "orphans", links.onOrphans),
    step(number(clustered), `in ${plural(summary.clusters, "cluster")}`, links.onClusters),
  );
}
