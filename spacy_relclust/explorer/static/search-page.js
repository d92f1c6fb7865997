// Search by head, tail, their types, and the text around them.
import { get } from "./api.js";
import { fill, h, number, plural, signatureText, typePair } from "./dom.js";
import { roleKey } from "./examples.js";
import { MemberList } from "./member-list.js";
import { go, remember } from "./route.js";
import { run } from "./state.js";

const FIELDS = {
  before: "Before",
  head: "Head",
  head_type: "Head type",
  between: "Between",
  tail: "Tail",
  tail_type: "Tail type",
  after: "After",
};

export class SearchPage {
  #members = new MemberList();
  #found = h("div.chips", { role: "status" });
  #form = h(
    "form.search",
    { role: "search", oninput: () => this.#search(), onkeydown: (event) => this.#enter(event) },
    Object.entries(FIELDS).map(([name, title]) =>
      h(
        "div",
        h("label", { for: `search-${name}` }, title),
        name.endsWith("_type")
          ? h("select", { name, id: `search-${name}` })
          : h("input", { name, id: `search-${name}`, type: "search", autocomplete: "off" }),
      ),
    ),
  );
  #searching = null;
  #typesOf = null;
  element = h("main.page", this.#form, h("div.facets", this.#found), this.#members.element);
  place = {};

  async show(query) {
    const { elements } = this.#form;
    const offer = (types) =>
      ["head_type", "tail_type"].forEach((name) => {
        const chosen = elements[name].value || query[name];
        const options = (types ?? [chosen]).filter(Boolean);
        fill(
          elements[name],
          h("option", { value: "" }, "any"),
          options.map((type) => h("option", { selected: type === chosen }, type)),
        );
      });
    if (!this.#typesOf) offer();
    for (const name in FIELDS) elements[name].value = query[name] ?? "";
    elements.between.focus();
    await this.#search();
    if (this.#typesOf === run.overview) return;
    this.#typesOf = run.overview;
    offer(await get("types"));
  }

  update({ isRegrouped }) {
    if (!isRegrouped) this.#members.refresh();
  }

  get keys() {
    return { ...this.#members.keys, "/": () => this.#form.elements.between.select() };
  }

  async #enter(event) {
    if (event.key !== "Enter" && (event.key !== "ArrowDown" || event.target.matches("select")))
      return;
    event.preventDefault();
    await this.#searching;
    this.#members.select(0);
  }

  /** One search at a time: what is typed meanwhile is searched for next. */
  #search() {
    this.#searching ??= this.#catchUp().finally(() => (this.#searching = null));
    return this.#searching;
  }

  async #catchUp() {
    const typed = () =>
      Object.fromEntries([...new FormData(this.#form)].filter(([, text]) => text));
    const query = (this.place = typed());
    if (this.element.isConnected) remember("search", query);
    const page = await this.#members.load((offset) => get("search", { ...query, offset }));
    fill(
      this.#found,
      h("b", plural(page.total, "relation")),
      page.clusters.map(clusterChip),
      roleKey(),
    );
    if (JSON.stringify(query) !== JSON.stringify(typed())) await this.#catchUp();
  }
}

function clusterChip([id, size]) {
  const cluster = run.clusters[id];
  return h(
    "button.chip",
    {
      title: cluster && typePair(cluster.types),
      onclick: () => go("clusters", cluster ? { id } : { orphans: "all" }),
    },
    h("span", cluster ? signatureText(cluster.name) : "orphans"),
    h("small", number(size)),
  );
}
