// What a run holds back from the models, and how it says so.

import type { Mask } from "../evidence/secrets/mask.ts";
import { cleanText } from "../evidence/text/passages.ts";
import { type Intake, type Masked, partsOf, type Skipped, type Withheld } from "../record/intake.ts";
import { type Note, note } from "../record/notes.ts";
import type { Document } from "../record/parts.ts";

const MOST_NAMED = 20;
const MOST_KEPT = 1000;
/** Nobody gave these to be read, or nobody could read them, so a review without them is still whole. */
const NO_LOSS: Skipped["why"][] = ["binary", "ignored", "link"];

/** Documents as they may be stored and shown. One that was masked before keeps its places. */
export function maskAll(mask: Mask, documents: Document[]): Promise<Document[]> {
  return Promise.all(
    documents.map(async ({ name, text, unread = [], masked: before = [] }) => {
      const clean = await mask(name, cleanText(text));
      const masked = [...before, ...clean.masked];
      return {
        name,
        text: clean.masked.length > 0 ? clean.text : text,
        ...(unread.length > 0 && { unread }),
        ...(masked.length > 0 && { masked }),
      };
    }),
  );
}

export function withheldFrom(documents: Document[]): Withheld {
  return {
    skipped: documents.flatMap(({ name, unread }) => partsOf(name, unread)),
    masked: documents.flatMap(({ masked }) => masked ?? []),
  };
}

export function underReview({ skipped, masked }: Withheld): Withheld {
  return { skipped: skipped.map((one) => ({ ...one, underReview: true })), masked };
}

/** A diff among the references is no change under review, so it adds nothing. */
export function asReference({ skipped, masked }: Withheld): Withheld {
  return { skipped, masked: masked.map(({ added: _, ...place }) => place) };
}

/** `--json` has the rest. */
export function listed(names: string[], separator = ", "): string {
  const more = names.length > MOST_NAMED ? [`… (+${names.length - MOST_NAMED})`] : [];
  return [...names.slice(0, MOST_NAMED), ...more].join(separator);
}

/** 2, 3, 4, 7 as "2–4", "7". */
function inRanges(details: string[]): string[] {
  const runs: string[][] = [];
  for (const detail of details)
    if (Number(detail) === Number(runs.at(-1)?.at(-1)) + 1) runs.at(-1)?.push(detail);
    else runs.push([detail]);
  return runs.map((run) => (run.length > 1 ? `${run[0]}–${run.at(-1)}` : String(run[0])));
}

function skippedNote(why: Skipped["why"], all: Skipped[]): Note {
  if (why === "unreadable")
    return note(
      "skipped-unreadable",
      listed(
        all.map(({ name, detail = "" }) => detail.replace(`Cannot read ${name}`, () => name)),
        " ",
      ),
    );
  const details = new Map<string, string[]>(all.map(({ name }) => [name, []]));
  for (const { name, detail } of all) if (detail) details.get(name)?.push(detail);
  const names = [...details].map(([name, parts]) => (parts.length > 0 ? `${name} (${listed(inRanges(parts))})` : name));
  return note(`skipped-${why}`, listed(names));
}

function distinct<Item extends Skipped | Masked>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** Sums up what was held back, after any notes that are to come first. Undefined when there is nothing to say. */
export function intakeOf(all: Withheld[], first: Note[] = []): Intake | undefined {
  const skipped = distinct(all.flatMap((one) => one.skipped));
  const masked = distinct(all.flatMap((one) => one.masked));
  const places = masked.map(({ name, line, kind }) => `${name}:${line} (${kind})`);
  const notes = [
    ...first,
    ...(places.length > 0 ? [note("masked", listed(places))] : []),
    ...[...new Set(skipped.map(({ why }) => why))].map((why) =>
      skippedNote(
        why,
        skipped.filter((one) => one.why === why),
      ),
    ),
  ];
  if (notes.length === 0) return undefined;
  return {
    skipped: skipped.slice(0, MOST_KEPT),
    masked: masked.slice(0, MOST_KEPT),
    notes,
    isMaterialCut: skipped.some(({ underReview, why }) => underReview && !NO_LOSS.includes(why)),
  };
}
