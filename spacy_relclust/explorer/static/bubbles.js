// The bubble chart: a circle for each of the largest clusters, its area in step with its size.
import { isFaded } from "./colours.js";
import { fill, h, number, plural, signatureText, typePair } from "./dom.js";
import { pack } from "./pack.js";

const MAX_BUBBLES = 90;
const LARGEST_RADIUS = 215;
const SMALLEST_FONT = 8;
const ruler = h("canvas").getContext("2d");
ruler.font = `500 100px ${getComputedStyle(document.body).fontFamily}`;

export class Bubbles {
  #field = h("div.field", { "aria-hidden": true }); // the list says the same to a screen reader
  #legend = h("div.legend");
  #clusters = [];
  #colouring;

  constructor(onOpen) {
    this.onOpen = onOpen;
    this.element = h("div.bubbles", this.#field, this.#legend);
    new ResizeObserver(() => this.#draw()).observe(this.#field);
  }

  show(clusters, colouring) {
    this.#clusters = clusters.toSorted((a, b) => a.id - b.id).slice(0, MAX_BUBBLES);
    this.#colouring = colouring;
    fill(
      this.#legend,
      colouring.legend.map(([name, colour]) =>
        h("span", h("i.swatch", { style: { background: colour } }), name),
      ),
      clusters.some(isFaded) && h("span", h("i.swatch.faded"), "faded: covered by rules"),
      clusters.length > MAX_BUBBLES &&
        h("span.aside", `The ${MAX_BUBBLES} largest of ${number(clusters.length)}`),
    );
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#field;
    if (!width || !height) return;
    const circles = pack(
      this.#clusters.map((c) => Math.sqrt(c.size)),
      width / height,
    );
    const extent = (axis) => [
      Math.min(...circles.map((c) => c[axis] - c.r)),
      Math.max(...circles.map((c) => c[axis] + c.r)),
    ];
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const zoom = Math.min(
      width / (right - left),
      height / (bottom - top),
      LARGEST_RADIUS / circles[0]?.r,
    );
    fill(
      this.#field,
      circles.map(({ x, y, r }, index) =>
        this.#bubble(
          this.#clusters[index],
          width / 2 + zoom * (x - (left + right) / 2),
          height / 2 + zoom * (y - (top + bottom) / 2),
          Math.max(1.5, zoom * r - 1.5),
        ),
      ),
    );
  }

  #bubble(cluster, x, y, r) {
    const name = signatureText(cluster.name);
    const widest = Math.max(...name.split(" ").map((word) => ruler.measureText(word).width / 100));
    const font = Math.min(20, (1.7 * r) / widest, (1.7 * r) / Math.sqrt(name.length), r / 2.4);
    const detail = this.#colouring.detail?.(cluster) ?? cluster.label ?? number(cluster.size);
    const facts = [name, typePair(cluster.types), plural(cluster.size, "relation"), cluster.label];
    return h(
      `div.bubble.${cluster.state}${isFaded(cluster) ? ".faded" : ""}`,
      {
        title: facts.filter(Boolean).join("\n"),
        onclick: () => this.onOpen(cluster),
        style: {
          left: `${x - r}px`,
          top: `${y - r}px`,
          width: `${2 * r}px`,
          height: `${2 * r}px`,
          "font-size": `${Math.max(font, SMALLEST_FONT)}px`,
          "background-color": this.#colouring.colour(cluster),
        },
      },
      font > 0.7 * SMALLEST_FONT && h("b", name),
      r > 52 && h("small.types", typePair(cluster.types)),
      r > 28 && h("small", detail),
    );
  }
}
