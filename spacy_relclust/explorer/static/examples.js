// Examples as a concordance: the two mentions line up down the page.
import { h, number } from "./dom.js";

const oneLine = (text) => text.replace(/\s*\n\s*/g, " ↵ ");

export function mention(text, isHead) {
  const role = isHead ? "head" : "tail";
  return text ? h(`mark.${role}`, { title: role }, oneLine(text)) : null;
}

/** One row of a `div.examples`. `notes` go at its end. */
export function exampleRow(example, ...notes) {
  const { before, first, between, second, after, head_first: headFirst, count } = example;
  return h(
    "div.example",
    h(
      "span.left",
      h("span.before", { title: before }, h("bdi", { dir: "ltr" }, oneLine(before))),
      mention(first, headFirst),
    ),
    h("span.between", oneLine(between)),
    h(
      "span.right",
      mention(second, !headFirst),
      h("span.after", { title: after }, oneLine(after)),
      count > 1 && h("small", { title: "Occurrences" }, `×${number(count)}`),
      notes,
    ),
  );
}

export const roleKey = () => h("span.role-key", mention("head", true), " ", mention("tail", false));
