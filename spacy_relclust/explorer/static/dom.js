// Builds elements. A string always becomes a text node, so no document can inject markup.

/** `h("button.primary", { onclick }, "Save")`. The attributes may be left out. */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (key === "style") Object.entries(value).forEach((p) => element.style.setProperty(...p));
    else if (key.startsWith("aria-")) element.setAttribute(key, value);
    else if (value === true) element.setAttribute(key, "");
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  element.classList.add(...classes);
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened; null and false are skipped. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

const numbers = new Intl.NumberFormat("en");
export const number = (value) => numbers.format(value);
export const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const typePair = (types) => (types.some(Boolean) ? types.join(" – ") : "");
export const signatureText = (name) => name || "(adjacent)";
