// Modal dialogs: a sheet to read, and a one-line question with suggestions.
import { fill, h } from "./dom.js";

const MAX_SUGGESTIONS = 8;

export function openDialog(kind, label, ...children) {
  const dialog = h(
    `dialog.${kind}`,
    {
      "aria-label": label,
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h("div", children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Resolves to `{ text }` for what was typed, to one of `options` (`{ text, detail }`), or never.
 * With `mustChoose`, only an option will do. `preview(text)` is shown under the input.
 */
export function ask(question, { value = "", options = [], mustChoose = false, preview } = {}) {
  return new Promise((resolve) => {
    let shown = [];
    let chosen;
    const suggestions = h("div.suggestions", { role: "listbox", id: "suggestions" });
    const hint = h("p.preview");
    const input = h("input", {
      value,
      role: "combobox",
      spellcheck: "false",
      "aria-controls": "suggestions",
      "aria-expanded": true,
      oninput: () => filter(input.value),
      onkeydown,
    });
    const dialog = openDialog("ask", question, h("label", question, input), hint, suggestions);
    const current = () => shown[chosen] ?? (mustChoose ? null : { text: input.value.trim() });

    function filter(typed) {
      const words = typed.toLowerCase().split(/\s+/);
      shown = options
        .filter((o) => words.every((word) => `${o.text} ${o.detail}`.toLowerCase().includes(word)))
        .slice(0, MAX_SUGGESTIONS);
      choose(-1);
    }

    function choose(index) {
      chosen = Math.min(Math.max(index, mustChoose ? 0 : -1), shown.length - 1);
      fill(
        suggestions,
        shown.map((option, i) =>
          h(
            "div",
            {
              role: "option",
              id: `option-${i}`,
              "aria-selected": i === chosen,
              onclick: () => end(option),
            },
            h("span", option.text),
            h("small", option.detail),
          ),
        ),
      );
      input.setAttribute("aria-activedescendant", `option-${chosen}`);
      fill(hint, preview?.(current()?.text || "…"));
    }

    function onkeydown(event) {
      const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || (!offset && event.key !== "Enter")) return;
      event.preventDefault();
      if (offset) choose(chosen + offset);
      else if (current()?.text) end(current());
    }

    function end(answer) {
      dialog.close();
      resolve(answer);
    }

    filter("");
    input.select();
  });
}
