// The ways to colour clusters. None sets red against green, and each is also given in words.
import { percent, typePair } from "./dom.js";

/** A cluster fades once the rules match this share of it. */
export const COVERED = 0.8;
const TYPE_COLOURS = 6;
const STATES = ["undecided", "named", "rejected", "conflict"];

const blend = (from, to, share) =>
  share == null
    ? "var(--rejected)"
    : `color-mix(in oklab, var(${from}), var(${to}) ${100 * share}%)`;

function scale(field, from, unknown) {
  const colour = (share) => blend(from, "--named", share);
  return {
    colour: (cluster) => colour(cluster[field]),
    detail: (cluster) => percent(cluster[field]),
    legend: [
      ...[0, 0.5, 1].map((share) => [percent(share), colour(share)]),
      [unknown, colour(null)],
    ],
  };
}

/** Each takes the pairs of types, commonest first, and gives `colour`, `legend` and `detail`. */
export const COLOURINGS = {
  types(pairs) {
    const leading = pairs.slice(0, TYPE_COLOURS);
    const colour = (pair) =>
      leading.includes(pair) ? `var(--type-${leading.indexOf(pair)})` : "var(--rejected)";
    const others = pairs.length > TYPE_COLOURS ? [["others", colour(null)]] : [];
    return {
      colour: (cluster) => colour(typePair(cluster.types)),
      legend: [...leading.filter(Boolean).map((pair) => [pair, colour(pair)]), ...others],
    };
  },
  decision: () => ({
    colour: (cluster) => `var(--${cluster.state})`,
    legend: STATES.map((state) => [state, `var(--${state})`]),
  }),
  precision: () => scale("precision", "--conflict", "nothing marked"),
  coverage: () => scale("coverage", "--undecided", "no rules"),
};

export const isFaded = (cluster) => cluster.coverage >= COVERED;
