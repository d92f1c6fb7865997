// The keyboard: buttons that show their key, the sheet that lists them all, and dispatch.
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

const SYNONYMS = { j: "ArrowDown", k: "ArrowUp" };
const HELP = {
  Move: [
    ["↓ ↑ j k", "Next or previous"],
    ["→ ←", "Into or out of the examples"],
    ["s", "The cluster suggested next"],
    ["/", "Filter or search"],
    ["Esc", "Back"],
    ["1 2 3 4", "Clusters, Search, Rules, Decisions"],
  ],
  "A cluster": [
    ["n", "Name it"],
    ["r", "Reject it"],
    ["x", "Flip head and tail"],
    ["m", "Merge it with another"],
    ["h", "Show its themes"],
    ["w", "Write a rule for it"],
    ["u", "Undo"],
  ],
  "An example": [
    ["t f", "True or false"],
    ["e", "Entity error"],
    ["v a", "Event or attribute"],
    ["l", "Give it a label of its own"],
    ["i", "Invert its head and tail"],
    ["g", "Put it in a reference cluster"],
    ["c", "Clear its marks"],
    ["Enter", "Open its document"],
  ],
  Rules: [
    ["p", "Propose"],
    ["w", "Write a new one"],
    ["→", "Edit"],
    ["d", "Delete"],
    ["Ctrl+S", "Save all"],
  ],
};

export const keyButton = (text, key, onclick, attributes = {}) =>
  h(
    "button",
    { onclick, "aria-keyshortcuts": key, ...attributes },
    text,
    " ",
    h("kbd", { "aria-hidden": true }, key),
  );

export function showHelp() {
  const sections = Object.entries(HELP).map(([title, rows]) =>
    h(
      "section",
      h("h3", title),
      h(
        "dl",
        rows.map(([keys, text]) => [
          h(
            "dt",
            keys.split(" ").map((key) => [h("kbd", key), " "]),
          ),
          h("dd", text),
        ]),
      ),
    ),
  );
  openDialog("help", "Keys", sections);
}

/** `currentKeys()` gives a handler for each key that means something now. */
export function listen(currentKeys) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const isCommand = event.ctrlKey || event.metaKey;
    if (target.matches("input, select, textarea") && !(isCommand && key === "s")) {
      if (key === "Escape") target.blur();
      return;
    }
    if (key === "Enter" && target.matches("button, a, summary")) return;
    const handler = currentKeys()[isCommand ? `Ctrl+${key}` : (SYNONYMS[key] ?? key)];
    if (!handler) return;
    event.preventDefault();
    // A key that is held down may move through a list, but never decides on all of it.
    if (!event.repeat || (SYNONYMS[key] ?? key).startsWith("Arrow")) handler();
  });
}
