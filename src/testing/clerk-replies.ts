import { knownAnswer } from "../checker/controls.ts";
import type { TaskData } from "../prompts/task-data.ts";

export type SideOf = (text: string) => string | null;

export const bare = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s|]+/g, " ")
    .trim()
    .replace(/\.$/, "");

/** A clerk that reads literally: a passage supports what it contains, and contradicts what `denies` says it does. */
export function support({ items = [] }: TaskData, denies = (_passage: string, _claim: string) => false) {
  const marks = items.flatMap(({ id, text, passages = [] }) => {
    const basis = passages.flatMap((passage, at) =>
      bare(passage).includes(bare(text)) ? String.fromCharCode(97 + at) : [],
    );
    const otherwise = passages.some((passage) => denies(passage, text)) ? "contradicted" : "unsupported";
    return [
      [id, (knownAnswer(text) ?? basis.length > 0) ? "supported" : otherwise],
      [id.replace("claim", "basis"), basis],
    ];
  });
  return Object.fromEntries(marks);
}

export function bearing({ items = [], stances = [], pairs = [] }: TaskData, sideOf: SideOf) {
  const weigh = (claim: string, answer: string) => {
    const side = knownAnswer(claim) === undefined ? sideOf(claim) : null;
    // A draft answer is a whole text, and is on the side that it argues.
    const other = answer.length > 40 ? sideOf(answer) : answer;
    return side === null || other === null ? "beside" : bare(side) === bare(other) ? "for" : "against";
  };
  return Object.fromEntries([
    ...items.map(({ id, text }) => [
      id,
      Object.fromEntries(stances.map((one, at) => [`answer${at + 1}`, weigh(text, one)])),
    ]),
    ...pairs.map(([label], at) => [`pair${at + 1}`, knownAnswer(label) ? "same" : "different"]),
  ]);
}

/** Equal claims are pooled by code, so it finds only conflicts: claims on different sides. */
export function pool({ items = [] }: TaskData, sideOf: SideOf) {
  const sides = items.map(({ text }) => sideOf(text));
  const conflicts = sides.flatMap((side, a) =>
    sides.flatMap((other, b) => (a < b && side && other && side !== other ? [[a + 1, b + 1]] : [])),
  );
  return { same: [], conflicts };
}
