// A simulation: scripted bad actors against the real engine. Usage: npx tsx bench/bad-actors.ts
import { BAD_ACTORS, BLIND_SPOTS, isWrongAtHigh, simulate } from "../test/trust/bad-actors.ts";

const SEEDS = [1, 2, 3];

console.log(
  "| Bad actor | Runs | Plain vote wrong | …and unanimous | Colosseum right | No answer | Wrong, below HIGH | Wrong at HIGH |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|--:|");
for (const [name, actor] of Object.entries({ ...BAD_ACTORS, ...BLIND_SPOTS })) {
  const runs = await simulate(actor, SEEDS);
  const misvoted = runs.filter(({ vote, truth }) => vote.leader !== null && vote.leader !== truth);
  const columns = [
    runs,
    misvoted,
    misvoted.filter(({ vote }) => vote.agreement === 100),
    runs.filter(({ verdict, isWrong }) => verdict.outcome === "decided" && !isWrong),
    runs.filter(({ verdict }) => verdict.outcome !== "decided"),
    runs.filter((run) => run.isWrong && !isWrongAtHigh(run)),
    runs.filter(isWrongAtHigh),
  ];
  console.log(`| ${name} | ${columns.map(({ length }) => length).join(" | ")} |`);
  if (name in BAD_ACTORS && runs.some(isWrongAtHigh)) process.exitCode = 1;
}
