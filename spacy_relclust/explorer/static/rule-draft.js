// A rule as it is being edited: its text, and a short reading of what it matches.

/** What the learner measured. It no longer holds once the rule is changed. */
const EVIDENCE = ["support", "precision", "basis", "example", "learned"];
const UNSHOWN = [...EVIDENCE, "version", "settings"];

const without = (rule, keys) =>
  Object.fromEntries(Object.entries(rule).filter(([key]) => !keys.includes(key)));

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (value?.constructor !== Object) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([k, v]) => `${JSON.stringify(k)}: ${inline(v)}`)
    .join(", ")}}`;
}

/** The name and types on one line, and then a line for each condition. */
function layOut(rule) {
  const entries = Object.entries(rule).map(([key, value]) => [
    Array.isArray(value),
    inline({ [key]: value }).slice(1, -1),
  ]);
  const part = (isList) => entries.filter(([list]) => list === isList).map(([, text]) => text);
  return `{${[part(false).join(", "), ...part(true)].join(",\n ")}}`;
}

function tokenText({ OP, ...tests }) {
  const words = Object.entries(tests).map(([attribute, value]) => {
    if (typeof value === "boolean") return `${value ? "" : "¬"}${attribute}`;
    const text =
      value?.IN?.join("|") ??
      (value?.NOT_IN && `¬${value.NOT_IN.join("|")}`) ??
      value?.REGEX ??
      value;
    return `${{ UP: "↑", DOWN: "↓" }[attribute] ?? ""}${text}`;
  });
  return words.length ? `${words.join(":")}${OP ?? ""}` : "…";
}

export class RuleDraft {
  /** The latest counts from the server, while the rule is valid. */
  counts = null;
  #given;
  #givenText;

  constructor(rule) {
    this.#given = without(rule, ["settings"]);
    this.text = this.#givenText = layOut(without(rule, UNSHOWN));
    /** The last version that the server accepted. */
    this.valid = this.#given;
  }

  /** Throws if the text is not JSON. */
  get rule() {
    if (this.text === this.#givenText) return this.#given;
    try {
      return JSON.parse(this.text);
    } catch (error) {
      throw new Error(`This rule is not JSON yet. ${error.message}`);
    }
  }

  /** Such as "ORG 's POSITION", for the list. */
  get reading() {
    const {
      head = "*",
      tail = "*",
      first,
      before,
      between,
      contains,
      path,
      after,
      within,
      unless,
    } = this.valid;
    const [left, right] = first === "tail" ? [tail, head] : [head, tail];
    const words = (tokens) => tokens?.map(tokenText).join(" ");
    const middle =
      words(between) ?? (contains ? `… ${words(contains)} …` : path ? `⟨${words(path)}⟩` : "…");
    const parts = [
      words(before),
      left,
      middle,
      right,
      words(after),
      within != null && `≤${within}`,
      unless?.length && "unless…",
    ];
    return parts.filter(Boolean).join(" ");
  }
}
