// Scripted debates in which 30% of the requests fail, a third of them with an outage too, all on loopback.
// Usage: npx tsx bench/faults.ts [RUNS] [AT_ONCE]
import { faultyRuns } from "../test/trust/faulty-runs.ts";

const started = performance.now();
const runs = await faultyRuns(Number(process.argv[2] ?? 500), Number(process.argv[3]) || undefined);

function counted(names: string[]): string {
  const tally = [...new Set(names)].sort().map((name) => `${name} ${names.filter((other) => other === name).length}`);
  return tally.join(", ") || "none";
}

const verdicts = runs.flatMap(({ verdict }) => verdict ?? []);
const faults = runs.flatMap(({ faults }) => faults);
const requests = runs.reduce((sum, run) => sum + run.requests, 0);
const endingsOf = (some: typeof runs) =>
  counted(some.map(({ ending, resumes }) => (resumes ? `${ending} after ${resumes} resumes` : ending)));
console.log(`${runs.length} runs in ${Math.round((performance.now() - started) / 1000)} s`);
console.log(`Requests: ${requests}, of which ${((100 * faults.length) / requests).toFixed(1)}% failed`);
console.log(`Faults: ${counted(faults)}`);
console.log(`With no outage: ${endingsOf(runs.filter(({ outage }) => !outage))}`);
console.log(`With the host away: ${endingsOf(runs.filter(({ outage }) => outage && !outage.isTotal))}`);
console.log(`With every model away: ${endingsOf(runs.filter(({ outage }) => outage?.isTotal))}`);
console.log(`Outcomes: ${counted(verdicts.map(({ outcome, confidence }) => `${outcome}/${confidence.level}`))}`);
console.log(`Verdicts with a warning: ${verdicts.filter(({ warnings }) => warnings.length > 0).length}`);
for (const { seed, ending, cause } of runs) if (cause) console.log(`Seed ${seed}, ${ending}: ${cause}`);
process.exit(verdicts.length === runs.length ? 0 : 1);
