// Keeps a benchmark's model replies and encoder scores in a file, so that a second run takes seconds.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Model } from "../src/models/model.ts";

export const rowsOf = <Row>(path: string): Row[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The odd lines of a data set are for tuning, and the even ones for reporting. */
export const halfOf = <Row>(path: string, half: string) =>
  rowsOf<Row>(path).filter((_, index) => index % 2 === (half === "tuning" ? 0 : 1));

/** Returns the way to wrap a model. With no path, nothing is kept beyond the process. */
export function openRecording(path: string | undefined) {
  const known = new Map<string, unknown>(path && existsSync(path) ? rowsOf(path) : []);
  async function once<T>(input: unknown, compute: () => Promise<T>): Promise<T> {
    const key = createHash("sha256").update(JSON.stringify(input)).digest("base64url");
    if (!known.has(key)) {
      known.set(key, await compute());
      if (path) appendFileSync(path, `${JSON.stringify([key, known.get(key)])}\n`);
    }
    return known.get(key) as T;
  }
  return (model: Model): Model => {
    const { id, entail } = model;
    return {
      ...model,
      complete: ({ data: _, ...request }, signal) =>
        once([id, { ...request, seed: request.temperature && request.seed }], () => model.complete(request, signal)),
      ...(entail && { entail: (...input) => once([id, input[0], input[1]], () => entail(...input)) }),
    };
  };
}
