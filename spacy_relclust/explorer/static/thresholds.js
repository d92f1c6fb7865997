// Sliders that cluster again as soon as they are let go.
import { get, post } from "./api.js";
import { fill, h, plural } from "./dom.js";
import { refresh, run } from "./state.js";
import { toast } from "./toast.js";

const SHARE = { min: 0.05, max: 1, step: 0.05 };
const SLIDERS = {
  drop_threshold: ["Drop rule", "Lower gives shorter signatures", SHARE],
  min_size: ["Orphan", "The size of the smallest cluster", { min: 1, max: 30, step: 1 }],
  merge_threshold: ["Merge", "Lower merges more small clusters", SHARE],
};

export class Thresholds {
  element = h("div.thresholds", { hidden: true });
  button = h("button", { onclick: () => this.#toggle(), "aria-expanded": false }, "Thresholds");
  #waiting = {};
  #isSending = false;

  /** Follows a change that was made elsewhere. */
  async update() {
    if (this.element.hidden || this.#isSending) return;
    const values = await get("thresholds").catch((error) => {
      fill(this.element, h("p.muted", error.message));
    });
    if (values)
      fill(
        this.element,
        Object.keys(SLIDERS).map((key) => this.#slider(key, values[key])),
      );
  }

  #toggle() {
    this.element.hidden = !this.element.hidden;
    this.button.ariaExpanded = !this.element.hidden;
    fill(this.element, h("p.muted", "Loading the signatures…"));
    this.update();
  }

  #slider(key, value) {
    const [title, hint, range] = SLIDERS[key];
    const shown = h("output", String(value));
    const input = h("input", {
      type: "range",
      ...range,
      max: Math.max(range.max, value),
      value,
      "aria-label": title,
      oninput: () => fill(shown, input.value),
      onchange: () => this.#send({ [key]: input.valueAsNumber }),
    });
    return h("div.slider", h("b", title), input, shown, h("small", hint));
  }

  /** Changes made while the server works are sent together when it is done. */
  async #send(change) {
    Object.assign(this.#waiting, change);
    if (this.#isSending) return;
    this.element.ariaBusy = this.#isSending = true;
    try {
      while (Object.keys(this.#waiting).length) {
        const changes = this.#waiting;
        this.#waiting = {};
        await post("thresholds", changes);
        await refresh();
      }
    } finally {
      this.element.ariaBusy = this.#isSending = false;
    }
    const { detached } = run.progress;
    const idle = detached ? ` ${plural(detached, "decision")} kept aside: see Decisions.` : "";
    toast(`Now ${plural(run.clusters.length, "cluster")}.${idle}`);
  }
}
