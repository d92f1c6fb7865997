// One line of news at the foot of the page, which screen readers announce.
import { fill, h } from "./dom.js";

const MILLISECONDS = { news: 3500, error: 10000, unsaved: 10000 };
export const toastElement = h("div.toast", { role: "status" });
let timer;

export function toast(text, kind = "news") {
  fill(toastElement, h(`p.${kind}`, text));
  clearTimeout(timer);
  timer = setTimeout(() => fill(toastElement), MILLISECONDS[kind]);
}

/** Whatever stopped a decision fails other requests too, and they must not hide that news. */
export function showError(error) {
  if (!toastElement.querySelector(".unsaved")) toast(error.message, "error");
}
