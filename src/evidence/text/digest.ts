import { createHash } from "node:crypto";

/** The same for two documents only if their text is. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text.trim()).digest("hex").slice(0, 24);
}
