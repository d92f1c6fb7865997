// One rule's text, above the candidates that it matches as it is typed.
import { post } from "./api.js";
import { fill, h, number, percent, signatureText } from "./dom.js";
import { roleKey } from "./examples.js";
import { MemberList } from "./member-list.js";
import { run } from "./state.js";

const TYPING_PAUSE = 200;
const GROUPS = ["false", "undecided", "true"];

export const matchCount = (counts) => counts.true + counts.false + counts.undecided;

/** A negative rule is right where the candidate is false. */
export function precisionOf(counts, rule) {
  const judged = counts.true + counts.false;
  return judged ? counts[rule.negative ? "false" : "true"] / judged : null;
}

const claimOf = (rule) =>
  rule.negative ? {} : { label: rule.label, head_first: rule.first !== "tail" };

function whereItIs({ cluster: id, rejected_by: stage, verdict }) {
  const cluster = run.clusters[id];
  if (verdict) return null;
  if (!cluster) return h("small", stage?.replaceAll("_", " ") ?? "orphan");
  const title = `In the cluster “${signatureText(cluster.name)}”`;
  return h(`span.badge.${cluster.state}`, { title }, cluster.label ?? cluster.state);
}

export class RuleEditor {
  members = new MemberList({ note: whereItIs, claim: () => claimOf(this.#previewed) });
  text = h("textarea", {
    "aria-label": "Rule",
    spellcheck: "false",
    rows: 5,
    oninput: () => this.#edit(),
  });
  #status = h("div.chips", { role: "status" });
  #evidence = h("p.facts");
  #draft;
  #previewed;
  #show = null;
  #timer;

  /** `onChange()` follows each edit, and `onChecked()` each one that is valid. */
  constructor({ onChange, onChecked, actions }) {
    Object.assign(this, { onChange, onChecked });
    this.element = h(
      "section.panel.rule-editor",
      h(
        "header",
        h("h3", "Rule"),
        h("span.muted", "Tokens are written as for spaCy’s Matcher."),
        h("div.actions.aside", actions),
      ),
      this.text,
      this.#evidence,
      h("div.facets", this.#status),
      this.members.element,
    );
  }

  open(draft) {
    [this.#draft, this.#show, this.text.value] = [draft, null, draft.text];
    fill(this.#status, h("small", "Matching…"));
    this.#preview();
  }

  /** After the rule has been counted again. */
  refresh() {
    if (this.#draft?.counts) this.#describe();
    this.members.refresh();
  }

  #edit() {
    this.#draft.text = this.text.value;
    this.onChange();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#preview(), TYPING_PAUSE);
  }

  async #preview() {
    const [draft, show] = [this.#draft, this.#show];
    const { text } = draft;
    try {
      const { rule } = draft;
      this.#previewed = rule;
      const { counts } = await this.members.load((offset) =>
        post("rules/preview", { rule, show, offset }),
      );
      if (text !== draft.text || draft !== this.#draft) return;
      Object.assign(draft, { counts, valid: rule });
      this.#describe();
      this.onChecked();
    } catch (error) {
      draft.counts = null;
      fill(this.#status, h("b.warning", `⚠ ${error.message}`));
    }
  }

  #describe() {
    const { counts, valid: rule } = this.#draft;
    const judged = counts.true + counts.false;
    const basis = `${number(judged - counts.marked)} by their cluster’s verdict, ${number(counts.marked)} one by one`;
    const chip = (group) =>
      h(
        "button.chip",
        { "aria-pressed": group === this.#show, onclick: () => this.#filter(group) },
        group,
        h("small", number(counts[group])),
      );
    fill(
      this.#status,
      h("b", `${number(matchCount(counts))} matches`),
      GROUPS.map(chip),
      judged > 0 && [
        h("b.precision", `Precision ${percent(precisionOf(counts, rule))}`),
        h("small", basis),
      ],
      roleKey(),
    );
    fill(
      this.#evidence,
      rule.learned &&
        `Learned from ${rule.basis}, with a held-out precision of ${percent(rule.precision)}.`,
    );
  }

  #filter(group) {
    this.#show = group === this.#show ? null : group;
    this.#preview();
  }
}
