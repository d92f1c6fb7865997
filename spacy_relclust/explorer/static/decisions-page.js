// Every decision, each with its own undo, beside the marked examples and reference clusters.
import { get, latestOnly } from "./api.js";
import { undo } from "./decide.js";
import { fill, h, number, plural } from "./dom.js";
import { roleKey } from "./examples.js";
import { MemberList } from "./member-list.js";
import { go } from "./route.js";
import { run } from "./state.js";

const decisionRow = (decision) =>
  h(
    "li",
    h("span", h("b", { title: decision.subject }, decision.subject), h("small", decision.text)),
    h(
      "button",
      { onclick: () => undo(decision), "aria-label": `Undo: ${decision.subject}` },
      "Undo",
    ),
  );

export class DecisionsPage {
  #members = new MemberList();
  #history = h("div.history");
  #references = h("div.chips");
  #fetch = latestOnly(() => get("decisions"));
  element = h(
    "main.overview",
    h("aside", this.#history),
    h(
      "section.panel",
      h("header", h("h2", "Marked examples"), roleKey()),
      h("div.facets", this.#references),
      this.#members.element,
    ),
  );
  place = {};

  show({ reference }) {
    this.place = reference ? { reference } : {};
    this.#members.load((offset) => get("marked", { reference, offset }));
    this.#draw();
  }

  update({ isRegrouped }) {
    if (!this.element.isConnected || isRegrouped) return;
    this.#members.refresh();
    this.#draw();
  }

  get keys() {
    return this.#members.keys;
  }

  async #draw() {
    const { references } = run.progress;
    fill(
      this.#references,
      h(
        "small",
        references.length
          ? "Reference clusters"
          : "No reference clusters yet. Press g on any example.",
      ),
      references.map(([reference, size]) => {
        const isOn = reference === this.place.reference;
        const onclick = () => go("decisions", isOn ? {} : { reference });
        return h(
          "button.chip",
          { "aria-pressed": isOn, onclick },
          h("span", reference),
          h("small", number(size)),
        );
      }),
    );
    const { total, latest, detached } = await this.#fetch();
    fill(
      this.#history,
      detached.length > 0 && [
        h("h3.warning", `⚠ ${plural(detached.length, "decision")} kept aside`),
        h("p.muted", "No cluster is like theirs now. They apply again when one is."),
        h("ul", detached.map(decisionRow)),
      ],
      h("h3", plural(total, "decision")),
      total > latest.length &&
        h("p.muted", `The latest ${latest.length}. All are in decisions.jsonl.`),
      h("ul", latest.map(decisionRow)),
    );
  }
}
