// What the page knows of the run, kept in step with the server.
import { get, setGeneration } from "./api.js";
import { showError } from "./toast.js";

const POLL_MILLISECONDS = 2000;
const UNDECIDED = { state: "undecided", label: null, flip: false, note: null };

export const run = {
  overview: null,
  progress: null,
  /** For each cluster, the share of it that the saved rules match; null without rules. */
  coverage: null,
  isCovering: false,
  /** Indexed by id, with all of the above worked in. */
  clusters: [],
};

const listeners = [];
let updating = Promise.resolve();

/** `listener({ isRegrouped })` is called after every change. */
export const subscribe = (listener) => listeners.push(listener);

/** Whether the later mention is the head. */
export const isTailFirst = ({ flip, isReversed = false }) => flip !== isReversed;

/** The share of the clusters' relations that count, given each cluster's own `share`. */
export function shareOf(clusters, share) {
  const total = (weigh) =>
    clusters.reduce((sum, cluster) => sum + cluster.size * weigh(cluster), 0);
  return total(share) / (total(() => 1) || 1);
}

/** One update at a time, so that an old answer cannot replace a newer one. */
export function refresh(knownProgress) {
  const next = () => update(knownProgress);
  updating = updating.then(next, next);
  return updating;
}

/** Picks up changes made elsewhere. `onProblem` gets each failure's message, or else null. */
export function follow(onProblem) {
  const poll = () =>
    document.hidden ||
    refresh().then(
      () => onProblem(null),
      (error) => onProblem(error.message),
    );
  setInterval(poll, POLL_MILLISECONDS);
  document.addEventListener("visibilitychange", poll);
}

async function update(known) {
  const progress = known ?? (await get("progress", { since: run.progress?.stamp }));
  if (!progress || progress.stamp === run.progress?.stamp) return;
  const isRegrouped = progress.generation !== run.overview?.generation;
  if (isRegrouped) {
    const overview = await get("overview");
    if (overview.generation !== progress.generation) return update();
    for (const id of overview.reversed) overview.clusters[id].isReversed = true;
    setGeneration(overview.generation);
    Object.assign(run, { overview, clusters: overview.clusters, coverage: null });
  }
  const hasNewRules = isRegrouped || progress.rules !== run.progress.rules;
  run.progress = progress;
  if (hasNewRules) updateCoverage(progress);
  publish(isRegrouped);
}

/** The first answer takes a while on a large run, and nothing waits for it. */
async function updateCoverage({ generation, rules }) {
  run.isCovering = rules !== null;
  const coverage = await (rules && get("rules/coverage").catch(showError));
  if (generation !== run.progress.generation || rules !== run.progress.rules) return;
  Object.assign(run, { coverage: coverage ?? null, isCovering: false });
  if (rules || run.clusters[0]?.coverage != null) publish(false);
}

function publish(isRegrouped) {
  const { verdicts, tallies } = run.progress;
  for (const cluster of run.clusters) {
    const tally = tallies[cluster.id] ?? null;
    Object.assign(cluster, verdicts[cluster.id] ?? UNDECIDED);
    cluster.tally = tally;
    cluster.precision = tally && tally[0] / tally[1];
    cluster.coverage = run.coverage?.[cluster.id] ?? null;
  }
  for (const listener of listeners) listener({ isRegrouped });
}
