import { createHmac, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Masked } from "../../record/intake.ts";
import { changedLines, isDiff } from "../text/diff.ts";
import { findSecrets } from "./find.ts";

const KEY_BYTES = 32;
const PLACEHOLDER = /\[masked [a-z\d -]+ [a-z]{6}\]/g;

/** Takes the secrets out of a document's clean text, and says where they were. Its lines keep their numbers. */
export type Mask = (name: string, text: string) => Promise<{ text: string; masked: Masked[] }>;

/** Tags are keyed, so that whoever sees one cannot test guesses at a password against it. */
function keyIn(home: string): Buffer {
  const [file, fresh] = [join(home, "masking.key"), randomBytes(KEY_BYTES)];
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(file, fresh, { flag: "wx", mode: 0o600 });
  } catch (error) {
    const kept = (error as NodeJS.ErrnoException).code === "EEXIST" ? readFileSync(file) : null;
    if (kept?.length === KEY_BYTES) return kept;
  }
  return fresh;
}

/** Letters only, since digits would pass for a figure. */
function tagOf(key: Buffer, secret: string): string {
  const digest = createHmac("sha256", key).update(secret).digest();
  return String.fromCharCode(...digest.subarray(0, 6).map((byte) => 97 + (byte % 26)));
}

type Place = Masked & { placeholder: string };

/** In a diff, a secret's place is its line in the changed file. It is added unless that file had it before. */
function placedInDiff(text: string, places: Place[]): Place[] {
  const changed = changedLines(text).flatMap((line) =>
    (line.text.match(PLACEHOLDER) ?? []).map((placeholder) => ({ ...line, placeholder })),
  );
  const kinds = new Map(places.map(({ placeholder, kind }) => [placeholder, kind]));
  const removed = new Set(changed.filter(({ added }) => !added).map(({ path, placeholder }) => path + placeholder));
  const moved = changed.flatMap(({ path, number, added, placeholder }) => {
    const kind = kinds.get(placeholder);
    const isNew = added && !removed.has(path + placeholder);
    return kind ? { name: path, line: number, kind, placeholder, ...(isNew && { added }) } : [];
  });
  const placed = new Set(moved.map(({ placeholder }) => placeholder));
  return [...moved, ...places.filter(({ placeholder }) => !placed.has(placeholder))];
}

/** One secret gets one placeholder in every document and run of a data folder. With `isOn` false nothing is masked. */
export function masker(home: string, isOn: boolean): Mask {
  let key: Buffer | undefined;
  return async (name, text) => {
    const secrets = isOn ? await findSecrets(name, text) : [];
    if (secrets.length === 0) return { text, masked: [] };
    key ??= keyIn(home);
    const places: Place[] = [];
    let [clean, from, line] = ["", 0, 1];
    for (const { start, end, kind, whole = text.slice(start, end) } of secrets) {
      const before = text.slice(from, start);
      const placeholder = whole === null ? "[masked]" : `[masked ${kind} ${tagOf(key, whole)}]`;
      line += before.split("\n").length - 1;
      if (whole !== null) places.push({ name, line, kind, placeholder });
      clean += before + placeholder;
      from = end;
    }
    clean += text.slice(from);
    const masked = (isDiff(clean) ? placedInDiff(clean, places) : places).map(({ placeholder: _, ...place }) => place);
    return { text: clean, masked };
  };
}

/** A document that was read, with its text and its title masked. */
export async function maskDocument<Read extends { title: string; text: string }>(mask: Mask, name: string, read: Read) {
  return { ...read, ...(await mask(name, read.text)), title: (await mask(name, read.title)).text };
}
