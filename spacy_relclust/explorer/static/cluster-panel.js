// One cluster: its variants and themes, its examples, and what can be decided about it.
import { get } from "./api.js";
import { merge, name } from "./cluster-actions.js";
import { decisionBadge } from "./cluster-list.js";
import { decide } from "./decide.js";
import { fill, h, number, percent, plural, signatureKey, signatureText } from "./dom.js";
import { mention } from "./examples.js";
import { keyButton } from "./keys.js";
import { MemberList } from "./member-list.js";
import { isTailFirst } from "./state.js";

const FEW_VARIANTS = 6;

export class ClusterPanel {
  members = new MemberList();
  cluster = null;
  #title = h("div.title");
  #facts = h("p.facts");
  #facets = h("div.facets");
  #variants = { variants: [], variant_count: 0 };
  #showsAllVariants = false;
  #themes = null;
  #filter = {};

  /** `onDecided()` moves on to another cluster. `onRule(cluster)` opens the rule editor. */
  constructor({ onDecided, onRule }) {
    const change = (body) => decide([`clusters/${this.cluster.id}`, body]);
    const actions = [
      ["Name", "n", () => name(this.cluster, this.members.members[0]).then(onDecided)],
      ["Reject", "r", () => change({ reject: true }) && onDecided()],
      ["Flip", "x", () => change({ flip: !this.cluster.flip })],
      ["Merge", "m", () => merge(this.cluster, this.members.members[0])],
      ["Write rule", "w", () => onRule(this.cluster)],
    ];
    this.keys = Object.fromEntries(actions.map(([, key, act]) => [key, act]));
    this.keys.h = () => this.#findThemes();
    this.element = h(
      "div.panel",
      h(
        "header",
        this.#title,
        h(
          "div.actions.aside",
          actions.map((action) => keyButton(...action)),
        ),
      ),
      this.#facts,
      this.#facets,
      this.members.element,
    );
  }

  open(cluster) {
    [this.cluster, this.#themes, this.#showsAllVariants] = [cluster, null, false];
    this.#describe();
    return this.#load({});
  }

  refresh() {
    this.#describe();
    return this.members.refresh();
  }

  #describe() {
    const { name: signature, types, size, mentions, tally, coverage, note } = this.cluster;
    const flip = isTailFirst(this.cluster);
    const facts = [
      plural(size, "relation"),
      mentions > size && `${number(mentions)} with duplicates`,
      tally && `${tally[0]} of ${tally[1]} true`,
      coverage != null && `rules match ${percent(coverage)}`,
    ];
    fill(this.#title, h("h2", signatureText(signature)), decisionBadge(this.cluster));
    fill(
      this.#facts,
      h(
        "span",
        mention(`${types[0]} · ${flip ? "tail" : "head"}`, !flip),
        flip ? " ← " : " → ",
        mention(`${types[1]} · ${flip ? "head" : "tail"}`, flip),
      ),
      facts.filter(Boolean).join(" · "),
      h("small.aside", signatureKey(signature)),
      note && h("span.warning", `⚠ ${note[0].toUpperCase()}${note.slice(1)}`),
    );
  }

  async #load(filter) {
    const path = `clusters/${this.cluster.id}`;
    this.#filter = filter;
    this.#variants = await this.members.load((offset) => get(path, { ...filter, offset }));
    this.#drawFacets();
  }

  async #findThemes() {
    const { cluster } = this;
    this.#themes = "pending";
    this.#drawFacets();
    const themes = await get(`clusters/${cluster.id}/themes`);
    if (cluster !== this.cluster) return;
    this.#themes = themes;
    this.#drawFacets();
  }

  #drawFacets() {
    const chip = (text, size, key, value) => {
      const isOn = this.#filter[key] === value;
      const onclick = () => this.#load(isOn ? {} : { [key]: value });
      return h(
        "button.chip",
        { "aria-pressed": isOn, title: text, onclick },
        h("span", text),
        h("small", number(size)),
      );
    };
    const { variants, variant_count: count } = this.#variants;
    const shown = this.#showsAllVariants ? variants : variants.slice(0, FEW_VARIANTS);
    const showAll = () => {
      this.#showsAllVariants = true;
      this.#drawFacets();
    };
    const buttons = () => [...this.#facets.querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement);
    fill(
      this.#facets,
      h(
        "div.chips",
        h("small", "Variants"),
        shown.map(([text, size]) => chip(signatureText(text), size, "signature", text)),
        count > shown.length &&
          h(
            "button.chip",
            { onclick: showAll, disabled: this.#showsAllVariants },
            `${number(count - shown.length)} more`,
          ),
        !this.#themes && keyButton("Themes", "h", this.keys.h, { class: "chip aside" }),
      ),
      this.#themes &&
        h(
          "div.chips",
          h("small", "Themes"),
          this.#themes === "pending"
            ? h("small", "Reading the sentences…")
            : this.#themes.map(([words, size], index) =>
                chip(words.slice(0, 3).join(", ") || "no theme", size, "theme", index),
              ),
        ),
    );
    buttons()[focused]?.focus();
  }
}
