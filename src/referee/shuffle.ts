import { createHash } from "node:crypto";

/** An order that depends on the seed and the items' names alone, not on the order that they came in. */
export function shuffled<Item>(items: Item[], seed: number | string, nameOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({
      item,
      rank: createHash("sha256")
        .update(`${seed}:${nameOf(item)}`)
        .digest(),
    }))
    .sort((a, b) => a.rank.compare(b.rank))
    .map(({ item }) => item);
}
