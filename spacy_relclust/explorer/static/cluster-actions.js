// Naming and merging a cluster: the questions asked, and the decisions that follow.
import { decide } from "./decide.js";
import { ask } from "./dialog.js";
import { number, signatureText, typePair } from "./dom.js";
import { mention } from "./examples.js";
import { isTailFirst, run } from "./state.js";

let lastName = "";

const directed = (cluster) => (isTailFirst(cluster) ? cluster.types.toReversed() : cluster.types);

/** Turns a cluster to agree with the others of its name, where the types leave no doubt. */
function flipFor(cluster, name) {
  if (cluster.label === name) return cluster.flip;
  const others = run.clusters.filter((other) => other !== cluster && other.label === name);
  const uses = (flip) =>
    others.some((other) => typePair(directed(other)) === typePair(directed({ ...cluster, flip })));
  return uses(!cluster.flip) && !uses(cluster.flip) ? !cluster.flip : cluster.flip;
}

const naming = (cluster, name) => [
  `clusters/${cluster.id}`,
  { name, flip: flipFor(cluster, name) },
];

async function askName(question, cluster, example) {
  function preview(name) {
    if (!example) return null;
    const isAhead = example.head_first !== (flipFor(cluster, name) !== cluster.flip);
    const [head, tail] = isAhead
      ? [example.first, example.second]
      : [example.second, example.first];
    return [`${name}( `, mention(head, true), ", ", mention(tail, false), " )"];
  }
  const options = run.progress.labels.map((text) => ({ text }));
  ({ text: lastName } = await ask(question, {
    value: cluster.label ?? lastName,
    options,
    preview,
  }));
  return lastName;
}

/** Resolves once the person has answered, before the decision is stored. */
export async function name(cluster, example) {
  decide(naming(cluster, await askName(`Name “${signatureText(cluster.name)}”`, cluster, example)));
}

/** Clusters are merged by sharing a name, which outlasts any change of thresholds. */
export async function merge(cluster, example) {
  const isAlike = (other) =>
    typePair(other.types.toSorted()) === typePair(cluster.types.toSorted());
  const options = run.clusters
    .filter((other) => other !== cluster && other.state !== "rejected")
    .sort((a, b) => isAlike(b) - isAlike(a) || !!b.label - !!a.label)
    .map((other) => ({
      other,
      text: signatureText(other.name),
      detail: [other.label, typePair(other.types), number(other.size)].filter(Boolean).join(" · "),
    }));
  const question = `Merge “${signatureText(cluster.name)}” with`;
  const { other } = await ask(question, { options, mustChoose: true });
  if (other.label) return void decide(naming(cluster, other.label));
  const shared = cluster.label ?? (await askName("Name the merged cluster", cluster, example));
  const [path, change] = naming(cluster, shared);
  const ends = typePair(directed({ ...cluster, flip: change.flip }));
  const isReversed =
    typePair(directed(other)) !== ends && typePair(directed(other).toReversed()) === ends;
  decide(
    [path, change],
    [`clusters/${other.id}`, { name: shared, flip: other.flip !== isReversed }],
  );
}
