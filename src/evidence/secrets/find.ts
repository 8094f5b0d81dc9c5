import { isDiff } from "../text/diff.ts";
import { kindOf } from "../text/kinds.ts";
import { secretColumns } from "./columns.ts";
import type { Found } from "./found.ts";
import { namedValues } from "./named-values.ts";
import { otherTokens, passwordsInAddresses, privateKeys } from "./shapes.ts";

/** Every service's token is a long word. Only those are put to the rules, which keeps them fast. */
const LONG_WORD = /(?<![\w+/=.:-])[\w+/=.:-]{20,10000}/g;

/** Kept, as an import() for each of many thousand files adds up. */
let keptRules: Promise<typeof import("./kept-rules.ts")> | undefined;

async function tokens(text: string): Promise<Found[]> {
  const words = [...text.matchAll(LONG_WORD)].filter(([word]) => /[\dA-Z]/.test(word));
  if (words.length === 0) return [];
  keptRules ??= import("./kept-rules.ts");
  const parts = words.map(([word]) => word);
  const joined = parts.join("\n");
  const found = [...(await keptRules).serviceTokens(joined), ...otherTokens(joined)].sort((a, b) => a.start - b.start);
  let [index, offset] = [0, 0];
  return found.map(({ start, end, kind }) => {
    while (offset + (parts[index]?.length ?? Infinity) < start) offset += (parts[index++]?.length ?? 0) + 1;
    const shift = (words[index]?.index ?? 0) - offset;
    return { start: start + shift, end: end + shift, kind };
  });
}

/** A diff is read file by file, each under its own name. */
function namedIn(name: string, text: string): Found[] {
  if (!isDiff(text)) return namedValues(text, name);
  let offset = 0;
  return text.split(/^(?=--- .+\n\+\+\+ )/m).flatMap((part) => {
    const [, before, after] = /^--- "?([^\t\n"]+).*\n\+\+\+ "?([^\t\n"]+)/.exec(part) ?? [];
    const shift = offset;
    offset += part.length;
    return namedValues(part, (after === "/dev/null" ? before : after) ?? name).map((found) => ({
      ...found,
      start: found.start + shift,
      end: found.end + shift,
    }));
  });
}

/** The secrets of a document, in order and apart. Of two rules that overlap, the more specific names the kind. */
export async function findSecrets(name: string, text: string): Promise<Found[]> {
  const keys = privateKeys(text);
  const all = [
    ...keys,
    ...(await tokens(text)),
    ...passwordsInAddresses(text),
    ...namedIn(name, text),
    ...(kindOf(name) === "code" ? [] : secretColumns(text, kindOf(name) === "table")),
  ];
  const merged: Found[] = [];
  for (const found of all.filter(({ start, end }) => end > start).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || found.start >= last.end) merged.push(found);
    else Object.assign(last, found.whole && found, { start: last.start, end: Math.max(last.end, found.end) });
  }
  return merged;
}
