// The clerk, with the referee's own checks before and after it, on claims and passages that people labelled.
// Usage: npx tsx bench/clerk.ts FOLDER -m PROVIDER:NAME [--base-url URL] [--sample 40] [--half reporting|tuning]
//        [--seed 1] [--per-call 4] [--controls 3] [--sets wice,klue-nli] [--misses] [--record FILE]
// `--sample` is for each set: half of it supported, half not. `--misses` prints the pairs that were marked wrongly.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ClerkFailure, EMPTY_CHECKLIST } from "../src/checker/clerk.ts";
import { countControls, pickControls } from "../src/checker/controls.ts";
import { examine } from "../src/checker/examine.ts";
import { openClerk } from "../src/checker/registry.ts";
import { rate } from "../src/eval/intervals.ts";
import { gatherUnchecked } from "../src/protocols/common/unchecked.ts";
import type { Event } from "../src/record/events.ts";
import { fold } from "../src/record/fold.ts";
import type { Mark, Setup } from "../src/record/parts.ts";
import { CLERK_FAILS_AT_MISSES } from "../src/referee/rules.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { type Asker, MODEL_FLAGS, openAsker, stop, wholeNumber, withInterval } from "./asker.ts";
import { halfOf } from "./recording.ts";

const CREDITS: Record<string, string> = {
  wice: "Kamoi et al. 2023",
  "factcheck-bench": "Wang et al. 2023",
  "fever-symmetric": "Schuster et al. 2019",
  "klue-nli": "Park et al. 2021",
};
const KOREAN = "klue-nli";

interface Pair {
  set: string;
  claim: string;
  passage: string;
  label: Mark;
}
type Marked = Pair & { mark: Mark };

const isSupported = ({ label }: Pair) => label === "supported";

/** The two classes take turns, so that any first part of the sample is balanced too. */
function sampleOf(folder: string, set: string, half: string, size: number, seed: number): Pair[] {
  const pairs = halfOf<Pair>(join(folder, `${set}.jsonl`), half).map((pair) => ({ ...pair, set }));
  const mixed = shuffled(pairs, seed, ({ claim, passage }) => claim + passage);
  const [yes, no] = [mixed.filter(isSupported), mixed.filter((pair) => !isSupported(pair))];
  return yes.slice(0, Math.min(Math.ceil(size / 2), no.length)).flatMap((pair, index) => [pair, no[index] as Pair]);
}

/** A run in which each claim cites its passage, and nothing is checked yet. */
function stateOf(pairs: Pair[]) {
  const setup = { question: "Are these claims true?" } as Setup;
  const origin = { title: "", date: null, retrievedAt: "", reliability: "high", kind: "trusted" } as const;
  const events = pairs.flatMap(({ claim, passage }, index): Event[] => {
    const [source, id] = [`S${index + 1}`, `P${index + 1}`];
    return [
      {
        type: "admitted",
        sources: [{ ...origin, id: source, location: source, sketch: [] }],
        passages: [{ id, source, text: passage, lines: null, snippet: false }],
      },
      {
        type: "claimed",
        claim: { id: `C${index + 1}`, speaker: "A", round: 0, text: claim, kind: "fact", cited: [id], side: null },
      },
    ];
  });
  const started: Event = { type: "started", formatVersion: 1, rulesVersion: 1, setup };
  return fold([started, ...events].map((event) => ({ event, at: new Date().toISOString() })));
}

async function unlessFailed<T>(work: Promise<T>): Promise<T | null> {
  return work.catch((error) => {
    if (!(error instanceof ClerkFailure)) throw error;
    console.log(`A call failed: ${error.message}`);
    return null;
  });
}

/** As in a debate, what a failed call held is `unchecked`, which is no support. */
async function mark({ id, debate }: Asker, pairs: Pair[], seed: number): Promise<Marked[]> {
  const { checklist, record } = gatherUnchecked(stateOf(pairs));
  const found = await unlessFailed(examine(openClerk(debate, id), "bench", checklist, seed));
  const { marks } = record(found?.readings ?? null, { mark: "unchecked", bearing: () => "beside" });
  return pairs.map((pair, index) => ({ ...pair, mark: marks[index]?.mark ?? "unchecked" }));
}

function figures(marked: Marked[]) {
  const passed = (some: Marked[]) => rate(some.filter(({ mark }) => mark === "supported").length, some.length);
  const [kept, slipped] = [passed(marked.filter(isSupported)), passed(marked.filter((pair) => !isSupported(pair)))];
  // With classes of equal size, balanced accuracy is plain accuracy.
  const balanced = rate(kept.count + slipped.of - slipped.count, marked.length);
  return {
    pairs: marked.length,
    "balanced accuracy": withInterval(balanced),
    "supported, found so": withInterval(kept),
    "others, marked supported": withInterval(slipped),
    "contradicted, marked supported": withInterval(passed(marked.filter(({ label }) => label === "contradicted"))),
    unchecked: marked.filter(({ mark }) => mark === "unchecked").length,
  };
}

async function testControls({ id, debate }: Asker, lang: string, seeds: number): Promise<void> {
  for (let seed = 1; seed <= seeds; seed++) {
    const found = await unlessFailed(
      examine(openClerk(debate, id), "bench", EMPTY_CHECKLIST, seed, pickControls(seed, lang)),
    );
    const verdict = found && found.misses < CLERK_FAILS_AT_MISSES ? "passed" : "failed";
    console.log(
      `Controls (${lang}, seed ${seed}): ${found?.misses ?? "all"} of ${countControls(pickControls(seed, lang))} missed, ${verdict}`,
    );
  }
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...MODEL_FLAGS,
    sample: { type: "string", default: "40" },
    half: { type: "string", default: "reporting" },
    seed: { type: "string", default: "1" },
    "per-call": { type: "string", default: "4" },
    controls: { type: "string", default: "3" },
    sets: { type: "string", default: Object.keys(CREDITS).join() },
    misses: { type: "boolean" },
  },
});
const [folder] = positionals;
if (!folder || !flags.model) stop("Give the data folder and a model: npx tsx bench/clerk.ts FOLDER -m PROVIDER:NAME");
if (!["tuning", "reporting"].includes(flags.half)) stop("--half is tuning or reporting.");
const [size, seed, perCall, seeds] = (["sample", "seed", "per-call", "controls"] as const).map((flag) =>
  wholeNumber(flag, flags[flag]),
) as [number, number, number, number];
if (perCall === 0 || perCall % 2 === 1) stop("--per-call takes an even number above 0, which keeps the classes level.");
const sets = flags.sets.split(",");
if (sets.some((set) => !(set in CREDITS))) stop(`--sets are among ${Object.keys(CREDITS).join(", ")}.`);
const samples = sets.map((set) => sampleOf(folder, set, flags.half, size, seed));

const asker = await openAsker(flags.model, flags["base-url"], flags.record);
console.log(`${asker.id}, ${flags.half} half, seed ${seed}, ${perCall} pairs a call; 95% intervals`);
for (const lang of new Set(sets.map((set) => (set === KOREAN ? "ko" : "en")))) await testControls(asker, lang, seeds);

const marked: Marked[] = [];
const groups = () => {
  const all = [...sets.map((set) => [set, marked.filter((pair) => pair.set === set)] as const)];
  return [...all, ["English", marked.filter(({ set }) => set !== KOREAN)] as const].filter(
    ([, some]) => some.length > 0,
  );
};
// The sets take turns too, so that a run that is stopped early has something of each.
for (let from = 0; samples.some((sample) => from < sample.length); from += perCall) {
  for (const sample of samples) {
    const found = await mark(asker, sample.slice(from, from + perCall), seed + from);
    marked.push(...found);
    if (flags.misses)
      for (const pair of found)
        if (isSupported(pair) !== (pair.mark === "supported")) console.log(JSON.stringify(pair));
  }
  const sofar = groups().map(([name, some]) => `${name} ${figures(some)["balanced accuracy"]}`);
  console.log(`${marked.length} of ${samples.flat().length}, ${Math.round(process.uptime())} s: ${sofar.join(" · ")}`);
}
console.table(Object.fromEntries(groups().map(([name, some]) => [name, figures(some)])));
console.log(`Data: ${sets.map((set) => `${set}, ${CREDITS[set]}`).join("; ")}.`);
await asker.close();
