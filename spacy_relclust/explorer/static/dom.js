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

/** As `fill`, but leaves in place the elements that look the same, so they are not drawn again. */
export function patch(element, ...children) {
  const [old, fresh] = [[...element.children], children.flat(Infinity).filter(Boolean)];
  if (old.length !== fresh.length) fill(element, fresh);
  else fresh.forEach((child, i) => child.isEqualNode(old[i]) || old[i].replaceWith(child));
}

const numbers = new Intl.NumberFormat("en");
export const number = (value) => numbers.format(value);
/** 0% and 100% mean none and all. */
export function percent(share) {
  if (share == null) return "–";
  const rounded = Math.round(100 * share);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const typePair = (types) => (types.some(Boolean) ? types.join(" – ") : "");
export const signatureText = (name) => name || "(adjacent)";

/** What the marks in a signature stand for; empty if it has none. */
export function signatureKey(name) {
  const words = name.split(" ");
  const hasMentions = words.includes("X") || words.includes("Y");
  return [hasMentions && "X and Y are the two mentions", words.includes("…") && "… is any words"]
    .filter(Boolean)
    .join(", ");
}
