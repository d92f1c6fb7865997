// What is in no cluster: the orphans, and the candidates that a stage rejected.
import { get } from "./api.js";
import { fill, h, number, plural } from "./dom.js";
import { roleKey } from "./examples.js";
import { MemberList } from "./member-list.js";

const REASONS = {
  require_verb: "No verb stands between the two mentions.",
  no_place_first: "The first mention is a place.",
  discourse_verbs: "A verb such as “say” stands between the two mentions.",
  max_words: "Too many words stand between the two mentions.",
  max_verbs: "Too many verbs stand between the two mentions.",
  reported_speech: "One mention is a speaker, and the other is inside what was said.",
  list_items: "The two mentions are items of one list.",
  tagger: "The tagger scored these too low to be relations.",
  no_rule: "No rule of the pipeline matches.",
  negative_rule: "A negative rule of the pipeline matches.",
  negated: "The sentence negates or denies the relation.",
};

export class LeftoverPanel {
  members = new MemberList({
    note: ({ rejected_by: stage, score }) =>
      stage === "tagger" && h("small", `score ${score.toFixed(2)}`),
  });
  #head = h("header");
  #reason = h("p.facts");
  keys = {};
  element = h("div.panel", this.#head, this.#reason, this.members.element);

  async openOrphans() {
    this.#describe(
      "Orphans",
      "Their wording is too rare for a cluster. Mark or name them one by one.",
    );
    const { total } = await this.members.load((offset) => get("clusters/-1", { offset }));
    this.#head.append(h("span.muted", plural(total, "relation")));
  }

  async openStage(stage) {
    const reason = `${REASONS[stage] ?? ""} Marking one true brings it back.`;
    this.#describe(`Rejected by ${stage.replaceAll("_", " ")}`, reason);
    const { total } = await this.members.load((offset) => get("rejected", { stage, offset }));
    this.#head.append(h("span.muted", `${number(total)} distinct`));
  }

  refresh() {
    return this.members.refresh();
  }

  #describe(title, reason) {
    fill(this.#head, h("h2", title));
    fill(this.#reason, reason, roleKey());
  }
}
