// The run's rules: proposed from the decisions, edited as a draft, and saved together.
import { get, latestOnly, post } from "./api.js";
import { fill, h, number, percent, plural } from "./dom.js";
import { keyButton } from "./keys.js";
import { remember } from "./route.js";
import { RuleDraft } from "./rule-draft.js";
import { matchCount, precisionOf, RuleEditor } from "./rule-editor.js";
import { refresh, run, shareOf } from "./state.js";
import { toast } from "./toast.js";

const BLANK = { head: "*", tail: "*", first: "head", between: [{ LOWER: "of" }] };
const NO_RULES = "No rules yet. Name some clusters and reject others, then press Propose.";
const howToExtract = (path) => [
  "For a table of what they find: ",
  h("code", `relclust extract DOCUMENTS --rules ${path} -o facts.csv`),
];
const textsOf = (drafts) => JSON.stringify(drafts.map((draft) => draft.text));

export class RulesPage {
  #drafts = [];
  #selected = null;
  /** The file as it was last read: its version, its path, and the text of its rules. */
  #saved = null;
  #coverage = null;
  /** `[position, draft]` for each rule deleted since the last decision. */
  #deleted = [];
  #count = latestOnly((rules) => post("rules/measure", { rules }));
  #editor = new RuleEditor({
    onChange: () => this.#draw(),
    onChecked: () => this.#measure(),
    actions: [
      keyButton("Edit", "→", () => this.#editor.text.focus()),
      keyButton("Delete", "d", () => this.#delete()),
    ],
  });
  #precision = h("input", { type: "number", min: 0.05, max: 1, step: 0.05, required: true });
  #propose = keyButton("Propose", "p", () => this.#learn());
  #list = h("div.scroller.rule-list", {
    role: "listbox",
    tabindex: 0,
    "aria-label": "Rules",
    onfocus: () => this.#editor.members.select(-1),
  });
  #foot = h("div.rule-foot");
  #stage = h("div.stage");
  #empty = h("p.empty");
  #next = h("p.next-step", { role: "status" });
  element = h(
    "main.overview",
    h(
      "aside",
      h(
        "div.rule-tools",
        this.#propose,
        h("label", "at precision ", this.#precision),
        keyButton("New", "w", () => this.#add(), { class: "aside" }),
      ),
      h(
        "div.list-head.cells",
        h("small.name", "Rule"),
        h("small.precision", "Prec."),
        h("small.size", "Found"),
      ),
      this.#list,
      this.#next,
      this.#foot,
    ),
    this.#stage,
  );
  place = {};

  constructor() {
    addEventListener("beforeunload", (event) => this.#isChanged && event.preventDefault());
  }

  async show({ cluster }) {
    remember("rules"); // a reload must not add the cluster's rule again
    if (!this.#isChanged) await this.#read();
    else this.#measure();
    if (cluster) this.#add(await get("rules/draft", { cluster }));
  }

  update() {
    this.#deleted = [];
    if (!this.element.isConnected || !this.#saved) return;
    if (this.#isChanged) this.#measure();
    else this.#read();
  }

  get keys() {
    const { members, text } = this.#editor;
    const step = (offset) => () =>
      this.#select(this.#drafts[this.#drafts.indexOf(this.#selected) + offset] ?? this.#selected);
    const leave = () => this.#list.focus();
    return {
      ...members.keys,
      ...(members.selected < 0 && {
        ArrowDown: step(1),
        ArrowUp: step(-1),
        ArrowRight: () => text.focus(),
      }),
      ArrowLeft: leave,
      Escape: leave,
      p: () => this.#learn(),
      w: () => this.#add(),
      d: () => this.#delete(),
      "Ctrl+s": () => this.#save(),
    };
  }

  /** Whether there was a deleted rule to bring back. */
  undo() {
    const [index, draft] = this.#deleted.pop() ?? [];
    if (!draft) return false;
    this.#drafts.splice(index, 0, draft);
    this.#select(draft);
    return true;
  }

  get #isChanged() {
    return this.#saved !== null && this.#saved.texts !== textsOf(this.#drafts);
  }

  async #read() {
    const before = textsOf(this.#drafts);
    const file = await get("rules");
    if (before !== textsOf(this.#drafts)) return; // edited meanwhile
    if (file.version === this.#saved?.version && !this.#isChanged) return this.#measure();
    this.#precision.value ||= file.precision;
    this.#adopt(file.rules, file);
  }

  #adopt(rules, file) {
    const id = this.#selected?.valid.id;
    this.#drafts = rules.map((rule) => new RuleDraft(rule));
    if (file) this.#saved = { ...file, texts: textsOf(this.#drafts) };
    [this.#coverage, this.#deleted] = [null, []];
    this.#select(this.#drafts.find((draft) => draft.valid.id === id) ?? this.#drafts[0]);
  }

  async #learn() {
    if (!this.#saved || this.#propose.disabled || !this.#precision.reportValidity()) return;
    const body = {
      rules: this.#drafts.map((d) => d.rule),
      precision: this.#precision.valueAsNumber,
    };
    const before = textsOf(this.#drafts);
    this.#list.ariaBusy = this.#propose.disabled = true;
    this.#draw();
    const { rules, kept, unlearned } = await post("rules/propose", body).finally(() => {
      this.#list.ariaBusy = this.#propose.disabled = false;
      this.#draw();
    });
    if (before !== textsOf(this.#drafts))
      throw new Error("The rules were edited meanwhile. Propose again.");
    this.#adopt(rules);
    toast(
      [
        `Proposed ${plural(rules.length - kept, "rule")}.`,
        kept > 0 && `Kept ${number(kept)} of yours.`,
        unlearned.length > 0 && `None for ${unlearned.join(", ")} was precise enough.`,
      ]
        .filter(Boolean)
        .join(" "),
    );
  }

  async #save() {
    if (!this.#isChanged) return;
    const [rules, texts] = [this.#drafts.map((draft) => draft.rule), textsOf(this.#drafts)];
    const file = await post("rules", { rules, version: this.#saved.version });
    this.#saved = { ...file, texts };
    this.#draw();
    toast(`Saved ${plural(rules.length, "rule")} to ${file.path}`);
    await refresh();
  }

  #add(rule = { label: run.progress.labels[0] ?? "related", ...BLANK }) {
    if (!this.#saved) return;
    const ids = new Set(this.#drafts.map((draft) => draft.valid.id));
    let count = 1;
    while (ids.has(`${rule.label}-${count}`)) count++;
    this.#drafts.push(new RuleDraft({ id: `${rule.label}-${count}`, ...rule }));
    this.#select(this.#drafts.at(-1));
    this.#editor.text.focus();
  }

  #delete() {
    if (!this.#selected) return;
    const index = this.#drafts.indexOf(this.#selected);
    this.#deleted.push([index, ...this.#drafts.splice(index, 1)]);
    toast(`Deleted ${this.#selected.valid.id}. Undo brings it back.`);
    this.#select(this.#drafts[index] ?? this.#drafts.at(-1));
  }

  #select(draft) {
    this.#selected = draft;
    if (!draft) fill(this.#stage, this.#empty);
    else if (!this.#editor.element.parentNode) fill(this.#stage, this.#editor.element);
    if (draft) this.#editor.open(draft);
    this.#draw();
    this.#list.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  async #measure() {
    const drafts = [...this.#drafts];
    if (!drafts.length) return;
    const { counts, coverage } = await this.#count(drafts.map((draft) => draft.valid));
    drafts.forEach((draft, index) => {
      if (draft.counts || draft !== this.#selected) draft.counts = counts[index];
    });
    this.#coverage = coverage;
    this.#editor.refresh();
    this.#draw();
  }

  #draw() {
    fill(
      this.#list,
      this.#drafts.map((draft, index) => {
        const { counts, valid: rule } = draft;
        const origin = [rule.id, rule.negative && "negative", !rule.learned && "yours"];
        return h(
          "div.row.cells",
          {
            role: "option",
            id: `rule-${index}`,
            "aria-selected": draft === this.#selected,
            onclick: () => this.#select(draft),
          },
          h(
            "span.name",
            h("b", { title: draft.reading }, draft.reading),
            h("small", origin.filter(Boolean).join(" · ")),
          ),
          h("span.precision", counts && percent(precisionOf(counts, rule))),
          h("span.size", counts && number(matchCount(counts))),
        );
      }),
    );
    this.#list.setAttribute(
      "aria-activedescendant",
      `rule-${this.#drafts.indexOf(this.#selected)}`,
    );
    const named = run.clusters.filter((cluster) => cluster.state === "named");
    const share =
      this.#coverage &&
      this.#drafts.length > 0 &&
      named.length > 0 &&
      shareOf(named, (cluster) => this.#coverage[cluster.id] ?? 0);
    const disabled = !this.#isChanged;
    const isLearning = this.#propose.disabled;
    fill(this.#empty, !isLearning && NO_RULES);
    fill(
      this.#next,
      isLearning
        ? h("b", "Learning from your decisions. This can take a minute…")
        : disabled && this.#drafts.length > 0 && howToExtract(this.#saved.path),
    );
    fill(
      this.#foot,
      h("small", typeof share === "number" && `Covers ${percent(share)} of named`),
      h("button.aside", { disabled, onclick: () => this.#read() }, "Revert"),
      keyButton(disabled ? "Saved" : "Save", "Ctrl+S", () => this.#save(), {
        disabled,
        class: "primary",
      }),
    );
  }
}
