import type { Config } from "./config.ts";

/** The tokens of two texts, with the marks around them. */
export interface Sequence {
  tokens: number[];
  /** How many of them belong to the first text. */
  firstLength: number;
}

/** Overlapping runs of at most `size` that hold every item. */
function windows(items: number[], size: number): number[][] {
  const count = 1 + Math.max(0, Math.ceil((items.length - size) / (size * 0.75)));
  return Array.from({ length: count }, (_, index) => {
    const from = index && Math.round((index * (items.length - size)) / (count - 1));
    return items.slice(from, from + size);
  });
}

/** Each window of the first text with each of the second. A text that takes at most half of the room stays whole. */
export function sequences(
  first: number[],
  second: number[],
  marks: { start: number; end: number },
  limit: number,
): Sequence[][] {
  const room = limit - 3;
  const firstRoom = Math.max(Math.floor(room / 2), room - second.length);
  return windows(first, firstRoom).map((window) => {
    const head = [marks.start, ...window, marks.end];
    const tails = windows(second, room - window.length).map((tail) => [...tail, marks.end]);
    return tails.map((tail) => ({ tokens: [...head, ...tail], firstLength: head.length }));
  });
}

/** The network's inputs, each as its values and its shape. */
export function inputsOf({ tokens, firstLength }: Sequence, config: Config): Record<string, [number[], number[]?]> {
  const { length } = tokens;
  if (config.model_type === "bert") {
    return {
      tokens: [tokens],
      positions: [tokens.map((_, index) => index)],
      segments: [tokens.map((_, index) => Number(index >= firstLength))],
    };
  }
  // Near distances have a row each in the table of distances, and far ones share rows on a logarithmic scale.
  const centre = config.position_buckets;
  const near = centre / 2;
  const scale = (near - 1) / Math.log((config.max_position_embeddings - 1) / near);
  const steps = tokens.map((_, far) => (far <= near ? far : near + Math.ceil(Math.log(far / near) * scale)));
  const row = (distance: number) =>
    Math.max(0, Math.min(2 * centre - 1, centre + Math.sign(distance) * (steps[Math.abs(distance)] as number)));
  const from = row(1 - length);
  const distances = Array.from({ length: length ** 2 }, (_, at) => row(Math.floor(at / length) - (at % length)) - from);
  return { tokens: [tokens], from: [[from]], to: [[row(length - 1) + 1]], distances: [distances, [1, length, length]] };
}
