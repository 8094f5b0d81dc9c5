import { hashEntry } from "../../record/hash.ts";
import type { LoadedRun } from "../portable.ts";

export function verifyRun({ entries }: LoadedRun) {
  const problems = entries.flatMap((entry, index) =>
    entry.hash === hashEntry(entries[index - 1]?.hash, entry)
      ? []
      : [{ place: `events[${index}]`, fault: "It does not match its hash." }],
  );
  return { problems };
}
