// The sortable list of clusters. Only the rows in sight exist, so any number scrolls smoothly.
import { isFaded } from "./colours.js";
import { h, number, patch, percent, signatureText, typePair } from "./dom.js";

const ROW_HEIGHT = 44;
const BLOCK = 4;
const collator = new Intl.Collator();
const byText = (text) => (a, b) => collator.compare(text(a), text(b));
const byNumber = (field) => (a, b) => (b[field] ?? -1) - (a[field] ?? -1);
const COLUMNS = {
  name: { title: "Signature", order: byText((c) => c.name) },
  state: { title: "Decision", order: byText((c) => `${c.state} ${c.label}`) },
  precision: { title: "Prec.", order: byNumber("precision"), hint: "True among those you marked" },
  coverage: { title: "Rules", order: byNumber("coverage"), hint: "Matched by the saved rules" },
  size: { title: "Size", order: byNumber("size"), hint: "Distinct relations" },
};

export function decisionBadge({ state, label, flip, note }) {
  const text = [label ?? (state !== "undecided" && state), flip && "⇄", note && "⚠"].filter(
    Boolean,
  );
  const title = [label, flip && "flipped", note].filter(Boolean).join("\n");
  return text.length > 0 && h(`span.badge.${state}`, { title }, text.join(" "));
}

export class ClusterList {
  #head = h("div.list-head.cells");
  #rows = h("div.rows", { role: "presentation" });
  #clusters = [];
  #sorted = [];
  #sort = { column: "size", direction: 1 };
  #shares = [];
  #selected = null;
  #colouring;

  constructor(onOpen) {
    this.onOpen = onOpen;
    this.scroller = h(
      "div.scroller",
      { role: "listbox", tabindex: 0, "aria-label": "Clusters", onscroll: () => this.#draw() },
      this.#rows,
    );
    this.element = h("div.cluster-list", this.#head, this.scroller);
    new ResizeObserver(() => this.#draw()).observe(this.scroller);
  }

  show(clusters, colouring) {
    [this.#clusters, this.#colouring] = [clusters, colouring];
    this.#shares = ["precision", "coverage"].filter((f) => clusters.some((c) => c[f] != null));
    const { column, direction } = this.#sort;
    this.#sorted = clusters.toSorted((a, b) => direction * COLUMNS[column].order(a, b));
    const hadFocus = this.#head.contains(document.activeElement);
    patch(
      this.#head,
      ["name", "state", ...this.#shares, "size"].map((key) =>
        h(
          `button.${key}`,
          {
            onclick: () => this.#sortBy(key),
            "aria-pressed": key === column,
            title: COLUMNS[key].hint,
          },
          COLUMNS[key].title,
          key === column && (direction > 0 ? " ↓" : " ↑"),
        ),
      ),
    );
    if (hadFocus) this.#head.querySelector(`.${column}`).focus();
    this.#rows.style.height = `${ROW_HEIGHT * clusters.length}px`;
    this.#draw();
  }

  /** The clusters as they are listed. */
  get order() {
    return this.#sorted;
  }

  select(id) {
    this.#selected = id;
    const top = ROW_HEIGHT * this.#sorted.findIndex((cluster) => cluster.id === id);
    const { scrollTop, clientHeight } = this.scroller;
    const lowest = top + 2 * ROW_HEIGHT - clientHeight;
    if (top >= 0) this.scroller.scrollTop = Math.min(top, Math.max(lowest, scrollTop));
    this.#draw();
  }

  /** Opens the cluster `offset` rows from the selected one. */
  step(offset) {
    const index = this.#sorted.findIndex((cluster) => cluster.id === this.#selected);
    const next = this.#sorted[index < 0 ? 0 : index + offset];
    this.scroller.focus();
    if (next) this.onOpen(next);
  }

  #sortBy(column) {
    this.#sort = { column, direction: column === this.#sort.column ? -this.#sort.direction : 1 };
    this.scroller.scrollTop = 0;
    this.show(this.#clusters, this.#colouring);
  }

  #draw() {
    // In blocks, so that a step down the list seldom changes which rows exist.
    const start = BLOCK * Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT / BLOCK) - 1);
    const end = start + Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 3 * BLOCK;
    const rows = this.#sorted.slice(start, end).map((cluster, i) => this.#row(cluster, start + i));
    patch(this.#rows, rows.length ? rows : h("p.empty", "No clusters to show."));
    this.scroller.setAttribute("aria-activedescendant", `cluster-${this.#selected}`);
  }

  #row(cluster, index) {
    return h(
      `div.row.cells${isFaded(cluster) ? ".faded" : ""}`,
      {
        id: `cluster-${cluster.id}`,
        role: "option",
        "aria-selected": cluster.id === this.#selected,
        style: { top: `${ROW_HEIGHT * index}px`, height: `${ROW_HEIGHT}px` },
        onclick: () => this.onOpen(cluster),
      },
      h("i.swatch", { style: { background: this.#colouring.colour(cluster) } }),
      h("span.name", h("b", signatureText(cluster.name)), h("small", typePair(cluster.types))),
      h("span.state", decisionBadge(cluster)),
      this.#shares.map((field) => h(`span.${field}`, percent(cluster[field]))),
      h("span.size", number(cluster.size)),
    );
  }
}
