import { z } from "zod";
import { decode } from "./decode.ts";
import type { Reading } from "./job.ts";
import { fenced, paragraphs } from "./text.ts";

const Text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]).default("");
const Output = z.object({ text: Text, evalue: Text, data: z.object({ "text/plain": Text }).optional() });
const Notebook = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).default([]) })),
});

/** A Jupyter notebook's prose, its code and what that printed. */
export async function parseNotebook(bytes: Uint8Array): Promise<Reading> {
  const { cells } = await decode(bytes, "text")
    .then((json) => Notebook.parse(JSON.parse(json)))
    .catch(() => Promise.reject(new Error("it is damaged, or not a Jupyter notebook of version 4")));
  const blocks = cells.flatMap(({ cell_type, source, outputs }) => [
    cell_type === "markdown" ? source : fenced(source),
    ...outputs.map(({ text, evalue, data }) => fenced(text || evalue || (data?.["text/plain"] ?? ""))),
  ]);
  return { text: paragraphs(blocks) };
}
