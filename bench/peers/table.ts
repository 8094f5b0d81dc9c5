import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Call, criticalPath, roleOf, stepsBy } from "./meter.ts";
import type { Pass } from "./passes.ts";

export interface Row {
  name: string;
  timed: Pass;
  /** The same run, answered in waves. Without it, steps are counted in the timed run. */
  waves?: Pass;
}

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
export const stepsOf = ({ calls, end }: Pass) => stepsBy(calls, end);

const used = ({ calls }: Pick<Pass, "calls">, kind: "prompt_tokens" | "completion_tokens") =>
  sum(calls.map(({ reply }) => reply?.body.usage?.[kind] ?? 0));
export const tokensOf = (pass: Pick<Pass, "calls">) => used(pass, "prompt_tokens") + used(pass, "completion_tokens");

/** A round runs from its first attack to the next round's, or to the last vote or the jury. */
export function tokensByRound({ calls }: Pass): number[] {
  const rounds: Call[][] = [];
  let speaker: string | undefined;
  for (const call of calls) {
    const role = roleOf(call.request);
    if (role === "attack" && speaker !== "attack") rounds.push([]);
    if (role !== "support" && role !== "bearing") speaker = role;
    if (speaker === "attack" || speaker === "defence") rounds.at(-1)?.push(call);
  }
  return rounds.map((round) => tokensOf({ calls: round }));
}

export function describeSteps(pass: Pass): string {
  const roles = (step: number) => pass.calls.filter((call) => call.step === step).map(({ request }) => roleOf(request));
  return Array.from({ length: stepsOf(pass) }, (_, index) => roles(index + 1).join(" ")).join(" > ");
}

const wall = ({ start, end }: Pass) => end - start;
const seconds = (ms: number) => Math.round(ms / 100) / 10;

function counts({ timed, waves = timed }: Row) {
  const schemas = timed.calls.flatMap(({ request }) => request.response_format?.json_schema?.schema ?? []);
  return {
    calls: timed.calls.length,
    steps: stepsOf(waves),
    ...(waves.provisional && { "steps to provisional": stepsBy(waves.calls, waves.provisional) }),
    tokens: tokensOf(timed),
    "of them written": used(timed, "completion_tokens"),
    "schemas, besides": sum(schemas.map((schema) => countTokens(JSON.stringify(schema)))),
    ending: timed.ending,
  };
}

function times({ timed }: Row) {
  const path = criticalPath([...timed.calls, ...timed.web], timed.end);
  const waited = (kind: string) => sum(path.filter((span) => span.kind === kind).map(({ start, end }) => end - start));
  return {
    "wall s": seconds(wall(timed)),
    ...(timed.provisional && { "provisional s": seconds(timed.provisional - timed.start) }),
    "first call ms": Math.round((timed.calls[0]?.start ?? Number.NaN) - timed.start),
    "path: models s": seconds(waited("model")),
    "path: web s": seconds(waited("web")),
    "over the path %": Math.round(100 * (wall(timed) / (waited("model") + waited("web")) - 1)),
  };
}

export function printTables(ours: Row[], peers: Row[]): void {
  const print = (title: string, rows: Row[], columns: (row: Row) => object) => {
    console.log(`\n${title}`);
    console.table(Object.fromEntries(rows.map((row) => [row.name, columns(row)])));
  };
  print("Counts", [...ours, ...peers], counts);
  print("Times, from launch to exit", [...ours, ...peers], times);
  if (peers.length > 0)
    print("Colosseum's wall time as a multiple of each peer's", ours, ({ timed }) =>
      Object.fromEntries(peers.map((peer) => [peer.name, Number((wall(timed) / wall(peer.timed)).toFixed(2))])),
    );
}
