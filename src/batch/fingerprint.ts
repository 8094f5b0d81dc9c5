import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { type File, listFiles } from "../evidence/documents/files.ts";
import { LARGEST_FILE, readUrlDocument } from "../evidence/documents/read.ts";
import { isUrl } from "../evidence/text/kinds.ts";
import { hashOf } from "../record/hash.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import type { Plan } from "../run/plan.ts";
import { type Settings, webSettings } from "../run/settings.ts";
import { sourcesToOpen } from "../run/stored.ts";

async function hashFile({ path, size, stamp }: File): Promise<string> {
  // A pipe has been drained, so nothing shows that it held the same as last time.
  if (size === null) return randomUUID();
  // A larger file is never read as a source.
  const bytes = size > LARGEST_FILE ? stamp : await readFile(path).catch(() => stamp);
  return createHash("sha256")
    .update(`${basename(path)}\0`)
    .update(bytes)
    .digest("hex");
}

async function hashSource(source: string, settings: Settings, signal: AbortSignal): Promise<string> {
  if (isUrl(source)) return hashOf([source, (await readUrlDocument(source, webSettings(settings), signal)).text]);
  const hashes: string[] = [];
  for (const file of listFiles(source, settings.cwd).files) hashes.push(await hashFile(file));
  return hashOf(hashes);
}

/**
 * The same for two plans that would debate a question alike. Sources count by their content, so a fresh checkout
 * costs nothing. The cost limit is left out: raising it is how a batch is carried on.
 */
export async function fingerprint({ setup, seed, inputs }: Plan, settings: Settings, signal: AbortSignal) {
  const sources = await Promise.all(sourcesToOpen(setup, inputs).map((source) => hashSource(source, settings, signal)));
  const rules = { ...setup, sources: sources.sort(), maxCostUsd: null, reliability: settings.config.reliability };
  return hashOf([RULES_VERSION, rules, seed ?? null, inputs.baseUrl, inputs.attachments]);
}
