import { isSmall } from "../../models/model.ts";
import type { Bearing } from "../../record/parts.ts";
import { shuffled } from "../../referee/shuffle.ts";
import { type BearingSheet, type Bearings, bearingTask } from "./bearing.ts";
import { allInOrder, askAbout, type Clerk } from "./clerk-task.ts";
import { CONTROL_QUESTION, type Controls } from "./controls.ts";
import { bearingsOf, mindingConditions, supportsOf } from "./passage-by-passage.ts";
import { type Support, type SupportItem, supportTask } from "./support.ts";

export interface Docket extends BearingSheet {
  support: SupportItem[];
  /** Every stance on the table. `stances` has only those that are asked about, and may hold a draft answer too. */
  answers: string[];
}

export interface Findings {
  support: Map<SupportItem, Support>;
  /** By claim, in the order of the docket's stances. */
  bearings: Map<string, Bearing[]>;
  same: boolean[];
  /** How many of the controls it got wrong. */
  misses: number;
}

type Work = Promise<[supports: Support[], sheets: Bearings[]]>;

/** Two calls, side by side. */
async function allAtOnce(clerk: Clerk, key: string, { support, ...sheet }: Docket): Work {
  const [supports, sheets] = await allInOrder([
    askAbout(clerk, `${key}/support`, support, supportTask),
    askAbout(clerk, `${key}/bearing`, [...sheet.claims, ...sheet.pairs], (part) =>
      bearingTask({
        ...sheet,
        claims: part.filter((item) => typeof item === "string"),
        pairs: part.filter((item) => typeof item !== "string"),
      }),
    ),
  ]);
  return [supports.flat(), sheets];
}

async function oneByOne(clerk: Clerk, key: string, docket: Docket): Work {
  const [, labels] = await allAtOnce(clerk, key, { ...docket, support: [], claims: [] });
  const same = labels.flatMap((sheet) => sheet.same);
  const merges = docket.pairs.filter((_, index) => same[index]);
  const [supports, claims] = await allInOrder([
    supportsOf(clerk, `${key}/support`, docket.support),
    bearingsOf(clerk, `${key}/bearing`, docket, merges),
  ]);
  return [supports, [{ claims, same }]];
}

/** Has the clerk go through a docket, with any controls mixed in. Rejects with a `ClerkFailure` when a call fails. */
export async function examine(
  clerk: Clerk,
  key: string,
  docket: Docket,
  { seed, controls }: { seed: number; controls: Controls | null },
): Promise<Findings> {
  const items = shuffled([...docket.support, ...(controls?.support ?? [])], seed, ({ passages }) => String(passages));
  const claims = shuffled([...docket.claims, ...(controls?.irrelevant ?? [])], seed, String);
  const { question, answers } =
    docket.answers.length + docket.stances.length + docket.pairs.length > 0 ? docket : CONTROL_QUESTION;
  const stances = docket.stances.length > 0 ? docket.stances : answers;
  const small = isSmall(clerk.debate.traits(clerk.model));
  const work = small ? oneByOne : allAtOnce;
  const [supports, sheets] = await work(clerk, key, { ...docket, question, answers, stances, support: items, claims });

  const zip = <Key, Value>(keys: Key[], values: Value[]) =>
    new Map(values.map((value, index) => [keys[index] as Key, value]));
  const support = zip(items, supports);
  // The controls test the model, so code does not help it with them.
  for (const [item, found] of support)
    if (small && docket.support.includes(item)) support.set(item, mindingConditions(item, found));
  const bearings = zip(
    claims,
    sheets.flatMap((sheet) => sheet.claims),
  );
  const wrong =
    controls?.support.filter((control) => !control.right.some((mark) => mark === support.get(control)?.mark)) ?? [];
  const misled =
    controls?.irrelevant.filter((claim) => bearings.get(claim)?.some((bearing) => bearing !== "beside")) ?? [];
  return {
    support,
    bearings,
    same: sheets.flatMap((sheet) => sheet.same),
    misses: wrong.length + misled.length,
  };
}
