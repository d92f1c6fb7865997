// The document that an example came from, scrolled to its sentence.
import { get } from "./api.js";
import { openDialog } from "./dialog.js";
import { fill, h, number } from "./dom.js";
import { keyButton } from "./keys.js";

export async function showSource(member) {
  const [head, body] = [h("header"), h("article", { tabindex: 0 })];
  const [firstRole, secondRole] = member.head_first ? ["head", "tail"] : ["tail", "head"];
  let occurrence = 0;
  let total = 1;

  async function move(offset) {
    occurrence = (occurrence + offset + total) % total;
    const source = await get(`candidates/${member.candidate_id}/source`, { occurrence });
    const [earlier, before, first, between, second, after, later] = source.texts;
    const sentence = h(
      "span.sentence",
      before,
      h(`mark.${firstRole}`, first),
      between,
      h(`mark.${secondRole}`, second),
      after,
    );
    total = source.total;
    fill(
      head,
      h("h2", `Document ${source.document}`),
      source.omitted > 0 &&
        h("span.muted", `${number(source.omitted)} distant characters left out`),
      h("span.aside.muted", total > 1 && `Occurrence ${occurrence + 1} of ${number(total)}`),
      total > 1 && [
        keyButton("Previous", "←", () => move(-1)),
        keyButton("Next", "→", () => move(1)),
      ],
      keyButton("Close", "Esc", () => dialog.close()),
    );
    fill(body, earlier, sentence, later);
    body.focus();
    sentence.scrollIntoView({ block: "center" });
  }

  const dialog = openDialog("source", "Source document", head, body);
  dialog.onkeydown = ({ key }) => {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (offset) move(offset);
  };
  await move(0).catch((error) => {
    dialog.close();
    throw error;
  });
}
