import { h } from "./dom.js";
export class RulesPage { element = h("main"); place = {}; keys = {}; show() {} update() {} }
