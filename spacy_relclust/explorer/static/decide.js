// Sends decisions in the order made, and confirms each only when the server has stored it.
import { post } from "./api.js";
import { currentRoute, go } from "./route.js";
import { refresh, run } from "./state.js";
import { toast } from "./toast.js";

/** The ids of this tab's decisions. Those of one action are undone together. */
const history = [];
let queue = Promise.resolve();

/** `work` may resolve to the run's progress, which then need not be asked for. */
function enqueue(work) {
  queue = queue
    .then(work)
    .catch((error) => toast(`Not saved. ${error.message}`, "unsaved"))
    .then(refresh)
    .catch(() => {}); // the failure to save has been shown, and polling shows any other
  return queue;
}

/** Each change is `[path, body]`. */
export function decide(...changes) {
  const { generation } = run.overview;
  const { page, id } = currentRoute();
  const comeBack = () => {
    const now = currentRoute();
    const isElsewhere = id && now.page === page && now.id && now.id !== id;
    if (isElsewhere && generation === run.overview.generation) go(page, { id });
  };
  return enqueue(async () => {
    if (generation !== run.overview.generation) throw new Error("The clusters have changed.");
    const saved = [];
    for (const [path, body] of changes) {
      saved.push({ ...(await post(path, body)), comeBack });
      if (saved.length === 1) history.push(saved);
    }
    toast(`Saved: ${saved.map((d) => d.subject).join(" and ")} ${saved.at(-1).text}`);
    return saved.at(-1).progress;
  });
}

/** By default this tab's latest action; with none left, the run's latest decision. */
export function undo(decision) {
  return enqueue(async () => {
    if (decision) {
      const left = history.map((action) => action.filter(({ id }) => id !== decision.id));
      history.splice(0, Infinity, ...left.filter((action) => action.length));
    }
    const action = decision ? [decision] : (history.pop() ?? [run.progress.latest].filter(Boolean));
    for (const { id } of action) await post("undo", { decision: id });
    action[0]?.comeBack?.(); // deciding moved on to the next cluster
    toast(action.length ? `Undone: ${action[0].subject} ${action[0].text}` : "Nothing to undo.");
  });
}
