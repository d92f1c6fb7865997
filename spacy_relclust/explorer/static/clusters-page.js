// The main page: the funnel and the list, beside the bubbles or whatever has been opened.
import { ClusterPanel } from "./cluster-panel.js";
import { isFaded } from "./colours.js";
import { fill, h, number, signatureText } from "./dom.js";
import { funnel } from "./funnel.js";
import { keyButton } from "./keys.js";
import { LeftoverPanel } from "./leftover-panel.js";
import { Overview } from "./overview.js";
import { go } from "./route.js";
import { run } from "./state.js";
import { Thresholds } from "./thresholds.js";
import { toast } from "./toast.js";

const isOpen = ({ state }) => state === "undecided" || state === "conflict";
const open = (cluster) => go("clusters", { id: cluster.id });

export class ClustersPage {
  #thresholds = new Thresholds();
  #cluster = new ClusterPanel({
    onDecided: () => this.#advance(),
    onRule: (cluster) => go("rules", { cluster: cluster.id }),
  });
  #leftovers = new LeftoverPanel();
  /** The panel on the stage, or null for the bubbles. */
  #panel = null;
  /** Clusters opened since the rules last changed. They are suggested last. */
  #seen = new Set();
  #coverage = null;
  #funnel = h("div");
  #notes = h("footer.notes");
  #suggestion = h("div.suggestion");
  #overview = new Overview({
    onOpen: open,
    onFilter: () => this.#suggest(),
    colourings: ["decision", "types", "precision", "coverage"],
    tools: [this.#thresholds.button, this.#thresholds.element],
    foot: this.#suggestion,
  });
  element = h("div.page", this.#funnel, this.#overview.element, this.#notes);
  /** Where the page was left, to come back to. */
  place = {};

  constructor() {
    this.#overview.list.scroller.onfocus = () => this.#panel?.members.select(-1);
  }

  show({ id, stage, orphans }) {
    const cluster = run.clusters[id];
    this.place = cluster ? { id } : stage ? { stage } : orphans ? { orphans } : {};
    this.#panel = cluster ? this.#cluster : stage || orphans ? this.#leftovers : null;
    this.#overview.present(this.#panel?.element, cluster?.id);
    if (cluster) this.#seen.add(cluster);
    if (cluster) this.#cluster.open(cluster);
    else if (stage) this.#leftovers.openStage(stage);
    else if (orphans) this.#leftovers.openOrphans();
    this.#suggest();
  }

  update({ isRegrouped }) {
    if (isRegrouped) {
      const { summary, why_empty: whyEmpty } = run.overview;
      fill(
        this.#funnel,
        funnel(summary, {
          onStage: (stage) => go("clusters", { stage }),
          onOrphans: () => go("clusters", { orphans: "all" }),
          onClusters: () => go("clusters"),
        }),
      );
      fill(
        this.#notes,
        [whyEmpty, ...summary.notes].filter(Boolean).map((note) => h("p", note)),
      );
      [this.#panel, this.place] = [null, {}];
      this.#thresholds.update();
    }
    if (isRegrouped || run.coverage !== this.#coverage) this.#seen.clear();
    this.#coverage = run.coverage;
    this.#overview.setClusters(run.clusters);
    this.#suggest();
    this.#panel?.refresh();
  }

  get keys() {
    const { list, query } = this.#overview;
    const members = this.#panel?.members;
    const leave = () => {
      members.select(-1);
      list.scroller.focus();
    };
    const isInside = members && (members.selected >= 0 || this.#panel === this.#leftovers);
    return {
      ...members?.keys,
      ...this.#panel?.keys,
      ...(!isInside && { ArrowDown: () => list.step(1), ArrowUp: () => list.step(-1) }),
      ...(members && {
        ArrowRight: () => members.select(Math.max(0, members.selected)),
        ArrowLeft: leave,
      }),
      Escape: members?.selected >= 0 ? leave : () => go("clusters"),
      "/": () => query.select(),
      s: () => this.#suggested && open(this.#suggested),
    };
  }

  get #current() {
    return this.#panel === this.#cluster ? this.#cluster.cluster : null;
  }

  /** Of those listed that need a decision or a rule, the one with most that no rule matches. */
  get #suggested() {
    const unmatched = (cluster) => cluster.size * (1 - (cluster.coverage ?? 0));
    const current = this.#current;
    const waiting = this.#overview.list.order.filter(
      (cluster) =>
        (isOpen(cluster) || (run.coverage && cluster.label)) &&
        !isFaded(cluster) &&
        cluster !== current,
    );
    const unseen = waiting.filter((cluster) => !this.#seen.has(cluster));
    return (unseen.length ? unseen : waiting).reduce(
      (best, next) => (best && unmatched(best) >= unmatched(next) ? best : next),
      null,
    );
  }

  #suggest() {
    const cluster = this.#suggested;
    const text = cluster && [
      h("small", cluster.label ? "Needs a rule" : "Worth a look"),
      h("b", signatureText(cluster.name)),
      h("small", number(cluster.size)),
    ];
    fill(
      this.#suggestion,
      cluster
        ? keyButton(text, "s", () => open(cluster))
        : h("small", "Nothing else in this list awaits a decision."),
    );
  }

  /** On to the next cluster down the list that needs a decision. */
  #advance() {
    const { order } = this.#overview.list;
    const later = order.slice(order.indexOf(this.#current) + 1);
    const next = later.find((cluster) => isOpen(cluster) && !isFaded(cluster));
    if (next) open(next);
    else toast("That was the last one in this list.");
  }
}
