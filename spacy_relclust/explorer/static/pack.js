// Packs circles into an ellipse: each touches two earlier ones, as near the centre as it can.

/** Circles `{x, y, r}` for the radii, largest first, in a shape `aspect` times as wide as high. */
export function pack(radii, aspect) {
  const placed = [];
  for (const r of radii) {
    let best = { x: placed.length ? placed[0].r + r : 0, y: 0, r };
    let least = Infinity;
    for (let i = 1; i < placed.length; i++) {
      for (let j = 0; j < i; j++) {
        for (const spot of touching(placed[i], placed[j], r)) {
          const distance = Math.hypot(spot.x / aspect, spot.y);
          if (distance < least && !placed.some((other) => overlap(spot, other))) {
            [best, least] = [spot, distance];
          }
        }
      }
    }
    placed.push(best);
  }
  return placed;
}

function touching(a, b, r) {
  const [dx, dy, fromA, fromB] = [b.x - a.x, b.y - a.y, a.r + r, b.r + r];
  const squared = dx * dx + dy * dy;
  if (squared > (fromA + fromB) ** 2) return [];
  const along = (squared + fromA ** 2 - fromB ** 2) / (2 * squared);
  const across = Math.sqrt(Math.max(0, fromA ** 2 / squared - along ** 2));
  return [across, -across].map((side) => ({
    x: a.x + along * dx - side * dy,
    y: a.y + along * dy + side * dx,
    r,
  }));
}

const overlap = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (a.r + b.r - 1e-6) ** 2;
