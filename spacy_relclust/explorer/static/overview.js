// The filters and the list, beside a stage that holds the bubbles or whatever has been opened.
import { Bubbles } from "./bubbles.js";
import { ClusterList } from "./cluster-list.js";
import { COLOURINGS } from "./colours.js";
import { fill, h, number, patch, typePair } from "./dom.js";

function largestFirst(clusters, keyOf) {
  const sizes = new Map();
  for (const c of clusters) sizes.set(keyOf(c), (sizes.get(keyOf(c)) ?? 0) + c.size);
  return [...sizes].sort((a, b) => b[1] - a[1]);
}

/** What a cluster can be filtered by. */
const FACETS = {
  "Entity types": (cluster) => typePair(cluster.types),
  "Named relations": (cluster) => cluster.label,
  Decision: (cluster) => cluster.state,
};

export class Overview {
  #clusters = [];
  #pairs = [];
  #facet = h("select", { "aria-label": "Kind of relation", onchange: () => this.#filter() });
  #stage = h("section.stage");
  #colour;
  #home;
  #bubbles;

  /** `colourings` names the choices, the default first. `tools` stand beside them. */
  constructor({ onOpen, colourings, onFilter, tools, foot }) {
    this.onFilter = onFilter;
    this.list = new ClusterList(onOpen);
    this.query = h("input", {
      type: "search",
      placeholder: "Filter clusters",
      "aria-label": "Filter clusters",
      oninput: () => this.#filter(),
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== "ArrowDown") return;
        event.preventDefault();
        this.list.scroller.focus();
        if (this.list.order.length) onOpen(this.list.order[0]);
      },
    });
    this.#bubbles = new Bubbles(onOpen);
    this.#colour = h(
      "select",
      { onchange: () => this.#draw() },
      colourings.map((name) => h("option", name)),
    );
    this.#home = h(
      "div.home",
      h("div.toolbar", h("label", "Colour by ", this.#colour), tools),
      this.#bubbles.element,
    );
    this.element = h(
      "main.overview",
      h("aside", h("div.toolbar", this.query, this.#facet), this.list.element, foot),
      fill(this.#stage, this.#home),
    );
  }

  setClusters(clusters) {
    this.#clusters = clusters;
    this.#pairs = largestFirst(clusters, FACETS["Entity types"]).map(([pair]) => pair);
    const chosen = this.#facet.value;
    patch(
      this.#facet,
      h("option", { value: "" }, "All types"),
      Object.entries(FACETS).map(([label, keyOf]) => {
        const options = largestFirst(clusters, keyOf)
          .filter(([key]) => key)
          .map(([key, size]) => {
            const value = JSON.stringify([label, key]);
            return h("option", { value, selected: value === chosen }, `${key} (${number(size)})`);
          });
        return options.length > 0 && h("optgroup", { label }, options);
      }),
    );
    this.#draw();
  }

  /** Puts an element on the stage, or the bubbles if there is none. */
  present(element, clusterId = null) {
    if (this.#stage.firstChild !== (element ?? this.#home))
      fill(this.#stage, element ?? this.#home);
    this.list.select(clusterId);
    if (!element) this.#draw();
  }

  #filter() {
    this.list.scroller.scrollTop = 0;
    this.#draw();
    this.onFilter?.();
  }

  #draw() {
    const [facet, key] = JSON.parse(this.#facet.value || "[]");
    const words = this.query.value.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = (c) => `${c.name} ${c.types.join(":")} ${c.label ?? ""}`.toLowerCase();
    const shown = this.#clusters.filter(
      (cluster) =>
        (!facet || FACETS[facet](cluster) === key) &&
        words.every((w) => textOf(cluster).includes(w)),
    );
    const colouring = COLOURINGS[this.#colour.value](this.#pairs);
    this.list.show(shown, colouring);
    this.#bubbles.show(shown, colouring);
  }
}
