import type { Difference, Rate } from "./report/evaluation.ts";

const Z = 1.959964;
/** With fewer disagreements than this, even all of them one way would come up by chance over 5% of the time. */
const FEWEST_DISAGREEMENTS = 6;

/** Wilson's score interval. */
export function rate(count: number, of: number): Rate {
  if (of === 0) return { count, of, share: null, low: 0, high: 1 };
  const centre = (count + Z ** 2 / 2) / (of + Z ** 2);
  const half = (Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  return { count, of, share: count / of, low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
}

/** Bonett and Price's adjusted Wald interval for the difference of paired shares. */
export function pairedDifference(ours: boolean[], theirs: boolean[]): Omit<Difference, "against"> {
  const won = ours.filter((right, index) => right && !theirs[index]).length;
  const lost = ours.filter((right, index) => !right && theirs[index]).length;
  const size = ours.length + 2;
  const centre = (won - lost) / size;
  const half = Z * Math.sqrt(((won + lost + 2) / size - centre ** 2) / size);
  const [low, high] = [Math.max(-1, centre - half), Math.min(1, centre + half)];
  const shows = won + lost < FEWEST_DISAGREEMENTS ? "nothing" : low > 0 ? "gain" : high < 0 ? "loss" : "nothing";
  return { estimate: (won - lost) / Math.max(1, ours.length), low, high, shows };
}
