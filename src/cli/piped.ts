import { fstatSync } from "node:fs";
import type { Document } from "../evidence/documents/read.ts";
import { readUpload } from "../evidence/material.ts";
import { UsageError } from "../record/errors.ts";
import type { Screen } from "./screen.ts";

const MOST_BYTES = 20_000_000;
const PATIENCE_MS = 1500;

/** What was piped in, or null for nothing. */
export async function readPiped(screen: Screen, isNeeded: boolean): Promise<(Document & { name: string }) | null> {
  const input = fstatSync(0);
  if (input.isCharacterDevice()) return null;

  // A program that starts us usually leaves a socket open, and never writes to it. A shell's pipe is waited for.
  const mayBeIdle = input.isSocket() && !isNeeded;
  const chunks: Buffer[] = [];
  let size = 0;
  let gaveUp = false;
  const patience = setTimeout(() => {
    gaveUp = mayBeIdle;
    screen.notify(gaveUp ? "Nothing came on standard input, so it is ignored." : "Waiting for piped input…");
    if (gaveUp) process.stdin.destroy();
  }, PATIENCE_MS);
  try {
    for await (const chunk of process.stdin) {
      clearTimeout(patience);
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_BYTES) throw new UsageError(`The piped input is over ${MOST_BYTES / 1e6} MB. Send less of it.`);
    }
  } catch (error) {
    if (!gaveUp) throw error;
  } finally {
    clearTimeout(patience);
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.toString().trim() !== "") return readUpload("standard input", bytes);
  // As from `git diff` when every change is staged.
  if (!isNeeded && !mayBeIdle) screen.notify("The piped input is empty, so it adds nothing to review.");
  return null;
}
