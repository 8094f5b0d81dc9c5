import type { Bearing } from "../../record/parts.ts";
import { shuffled } from "../../referee/shuffle.ts";
import type { Debate } from "../debate.ts";
import { type BearingSheet, bearingTask } from "./bearing.ts";
import { allInOrder, askAbout } from "./clerk-task.ts";
import type { Controls } from "./controls.ts";
import { type Support, type SupportItem, supportTask } from "./support.ts";

export interface Docket extends BearingSheet {
  support: SupportItem[];
}

export interface Findings {
  support: Map<SupportItem, Support>;
  /** By claim, in the order of the docket's stances. */
  bearings: Map<string, Bearing[]>;
  same: boolean[];
  /** How many of the controls it got wrong. */
  misses: number;
}

/**
 * The clerk's two calls, side by side, with any controls mixed in among the real items.
 * Rejects with a `ClerkFailure` when either call fails.
 */
export async function examine(
  debate: Pick<Debate, "ask" | "traits">,
  key: string,
  model: string,
  docket: Docket,
  { seed, controls }: { seed: number; controls: Controls | null },
): Promise<Findings> {
  const items = shuffled([...docket.support, ...(controls?.support ?? [])], seed, ({ passages }) => String(passages));
  const claims = shuffled([...docket.claims, ...(controls?.irrelevant ?? [])], seed, String);
  const stances = docket.stances.length > 0 ? docket.stances : ["The question can be answered as it was asked."];
  const [supports, sheets] = await allInOrder([
    askAbout(debate, `${key}/support`, model, items, supportTask),
    askAbout(debate, `${key}/bearing`, model, [...claims, ...docket.pairs], (part) =>
      bearingTask({
        question: docket.question,
        stances,
        claims: part.filter((item) => typeof item === "string"),
        pairs: part.filter((item) => typeof item !== "string"),
      }),
    ),
  ]);

  const zip = <Key, Value>(keys: Key[], values: Value[]) =>
    new Map(values.map((value, index) => [keys[index] as Key, value]));
  const support = zip(items, supports.flat());
  const bearings = zip(
    claims,
    sheets.flatMap((sheet) => sheet.claims),
  );
  const wrong =
    controls?.support.filter((control) => (support.get(control)?.mark === "supported") !== control.accept) ?? [];
  const misled =
    controls?.irrelevant.filter((claim) => bearings.get(claim)?.some((bearing) => bearing !== "beside")) ?? [];
  return {
    support,
    bearings,
    same: sheets.flatMap((sheet) => sheet.same),
    misses: wrong.length + misled.length,
  };
}
