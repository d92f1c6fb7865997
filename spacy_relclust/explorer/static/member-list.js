// Examples that load as they scroll, and the marks that a person can put on each.
import { latestOnly, post } from "./api.js";
import { decide } from "./decide.js";
import { ask } from "./dialog.js";
import { fill, h, number } from "./dom.js";
import { exampleRow } from "./examples.js";
import { keyButton } from "./keys.js";
import { showSource } from "./source.js";
import { run } from "./state.js";

const VERDICTS = { true: "✓ true", false: "✗ false", entity_error: "! entity error" };
let lastReference = "";
let lists = 0;

export class MemberList {
  members = [];
  /** The position of the example that the keys act on, or -1. */
  selected = -1;
  #name = `examples-${lists++}`;
  #total = 0;
  #pageAt = null;
  #isLoading = false;
  #request = latestOnly((offset) => this.#pageAt(offset));
  #reread = latestOnly((ids) => post("candidates", ids));
  #actions = [
    ["True", "t", () => this.#mark({ verdict: "true", ...this.claim?.() })],
    ["False", "f", () => this.#mark({ verdict: "false" })],
    ["Entity error", "e", () => this.#mark({ verdict: "entity_error" })],
    ["Event", "v", () => this.#mark({ nature: "event" })],
    ["Attribute", "a", () => this.#mark({ nature: "attribute" })],
    ["Label", "l", () => this.#askLabel()],
    ["Invert", "i", () => this.#invert()],
    ["Reference", "g", () => this.#askReference()],
    ["Clear", "c", () => this.#mark({ verdict: null })],
    ["Document", "Enter", () => showSource(this.members[this.selected])],
  ];
  #buttons = h(
    "fieldset",
    { disabled: true },
    this.#actions.map((action) => keyButton(...action)),
  );
  #rows = h("div.examples", {
    role: "listbox",
    tabindex: 0,
    "aria-label": "Examples",
    onfocus: () => this.#rows.matches(":focus-visible") && this.selected < 0 && this.select(0),
  });
  #nearEnd = new IntersectionObserver(
    (changes) => changes.some((change) => change.isIntersecting) && this.#loadMore(),
    { root: this.#rows, rootMargin: "150px" },
  );

  /**
   * `note(member)` adds to a row's marks. `claim()` gives the `label` and `head_first` that the
   * examples are shown as having, if not their own. Marking one true confirms them.
   */
  constructor({ note, claim } = {}) {
    Object.assign(this, { note, claim });
    this.element = h("div.member-list", this.#rows, this.#buttons);
  }

  /** `pageAt(offset)` fetches `{ total, members }`. Resolves to the first page. */
  async load(pageAt) {
    [this.#pageAt, this.#isLoading] = [pageAt, true];
    this.select(-1);
    this.members = []; // the old rows stay in sight for a moment, but no key reaches them
    this.#rows.ariaBusy = true;
    const page = await this.#request(0).catch((error) => {
      fill(this.#rows);
      throw error;
    });
    fill(this.#rows, page.total === 0 && h("p.empty", "Nothing here."));
    this.#rows.scrollTop = 0;
    this.#rows.ariaBusy = false;
    this.#append(page);
    return page;
  }

  /** Shows what the decisions now say of the examples that are loaded. */
  async refresh() {
    const old = this.members;
    if (!old.length || !this.element.isConnected) return;
    const { members } = await this.#reread(old.map((member) => member.candidate_id));
    if (this.members !== old) return;
    members.forEach((fresh, index) => {
      const member = { ...fresh, count: old[index].count };
      if (JSON.stringify(member) === JSON.stringify(old[index])) return;
      old[index] = member;
      this.#rows.children[index].replaceWith(this.#row(member, index));
    });
    this.#watchEnd();
  }

  select(index) {
    this.#rows.children[this.selected]?.setAttribute("aria-selected", false);
    this.selected = Math.min(index, this.members.length - 1);
    this.#buttons.disabled = this.selected < 0;
    const row = this.#rows.children[this.selected];
    this.#rows.setAttribute("aria-activedescendant", row?.id ?? "");
    if (!row) return;
    row.setAttribute("aria-selected", true);
    row.scrollIntoView({ block: "nearest" });
    this.#rows.focus();
  }

  get keys() {
    const enter = () => this.select(0);
    const actions = this.#actions.map(([, key, act]) => [key, this.selected < 0 ? enter : act]);
    return {
      ...Object.fromEntries(actions),
      ArrowDown: () => this.select(this.selected + 1),
      ArrowUp: () => this.select(Math.max(0, this.selected - 1)),
    };
  }

  #append({ total, members }) {
    const start = this.members.length;
    this.members.push(...members);
    this.#rows.append(...members.map((member, i) => this.#row(member, start + i)));
    [this.#total, this.#isLoading] = [members.length ? total : start, false];
    this.#watchEnd();
  }

  #watchEnd() {
    this.#nearEnd.disconnect();
    if (this.members.length < this.#total) this.#nearEnd.observe(this.#rows.lastChild);
  }

  async #loadMore() {
    if (this.#isLoading) return;
    this.#isLoading = true;
    this.#append(await this.#request(this.members.length));
  }

  #row(member, index) {
    const isNamedApart = member.verdict && member.label !== run.clusters[member.cluster]?.label;
    const marks = [
      member.nature,
      isNamedApart && member.label,
      member.reference && `ref. ${member.reference}`,
    ];
    const row = exampleRow(
      { ...member, ...this.claim?.() },
      this.note?.(member),
      marks.filter(Boolean).map((mark) => h("span.badge", { title: mark }, mark)),
      member.verdict && h(`span.badge.${member.verdict}`, VERDICTS[member.verdict]),
    );
    return Object.assign(row, {
      id: `${this.#name}-${index}`,
      role: "option",
      ariaSelected: index === this.selected,
      onclick: () => getSelection().isCollapsed && this.select(index),
      ondblclick: () => showSource(member),
    });
  }

  #mark(change, member = this.members[this.selected]) {
    decide([`candidates/${member.candidate_id}`, change]);
    this.select(this.selected + 1);
  }

  /** It stays selected, so that it can be named next. */
  #invert() {
    const member = this.members[this.selected];
    const { head_first: headFirst } = { ...member, ...this.claim?.() };
    decide([`candidates/${member.candidate_id}`, { head_first: !headFirst }]);
  }

  async #askLabel() {
    const member = this.members[this.selected];
    const options = run.progress.labels.map((text) => ({ text }));
    const { text } = await ask("Name this example", { value: member.label ?? "", options });
    this.#mark({ label: text }, member);
  }

  async #askReference() {
    const member = this.members[this.selected];
    const options = run.progress.references.map(([text, size]) => ({ text, detail: number(size) }));
    const value = member.reference ?? lastReference;
    ({ text: lastReference } = await ask("Put it in the reference cluster", { value, options }));
    this.#mark({ reference: lastReference }, member);
  }
}
