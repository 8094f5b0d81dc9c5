// Scripted debates in which 30% of the requests fail, all on loopback. Usage: npx tsx bench/faults.ts [RUNS]
import { faultyRuns } from "../test/trust/faulty-runs.ts";

const started = performance.now();
const runs = await faultyRuns(Number(process.argv[2] ?? 500));

function counted(names: string[]): string {
  const tally = [...new Set(names)].sort().map((name) => `${name} ${names.filter((other) => other === name).length}`);
  return tally.join(", ") || "none";
}

const verdicts = runs.flatMap(({ verdict }) => verdict ?? []);
const faults = runs.flatMap(({ faults }) => faults);
const requests = runs.reduce((sum, run) => sum + run.requests, 0);
const broken = runs.filter(({ ending }) => ending !== "verdict" && ending !== "failed");
console.log(`${runs.length} runs in ${Math.round((performance.now() - started) / 1000)} s`);
console.log(`Requests: ${requests}, of which ${((100 * faults.length) / requests).toFixed(1)}% failed`);
console.log(`Faults: ${counted(faults)}`);
console.log(`Endings: ${counted(runs.map(({ ending }) => ending))}`);
console.log(`Outcomes: ${counted(verdicts.map(({ outcome, confidence }) => `${outcome}/${confidence.level}`))}`);
console.log(`Verdicts with a warning: ${verdicts.filter(({ warnings }) => warnings.length > 0).length}`);
for (const { seed, ending, cause } of runs) if (cause) console.log(`Seed ${seed}, ${ending}: ${cause}`);
process.exit(broken.length === 0 && verdicts.length >= 0.95 * runs.length ? 0 : 1);
