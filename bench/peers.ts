// Colosseum's speed beside its peers', against the same model server. See HELP.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Script, Verdict } from "../src/index.ts";
import { messageOf } from "../src/record/errors.ts";
import { stop, wholeNumber } from "./asker.ts";
import { inWaves, relayed, scripted, speakerOf, timed } from "./peers/backends.ts";
import { AGREEING, DIVIDED, LISTING, OVERREACHING } from "./peers/debaters.ts";
import { type Backend, roleOf } from "./peers/meter.ts";
import { PAGES_FOLDER, type Pass, runColosseum, runPeer, versionOf } from "./peers/passes.ts";
import { DELAYS } from "./peers/sites.ts";
import { FACTS } from "./peers/story.ts";
import { describeSteps, printTables, type Row, stepsOf, sum, tokensByRound, tokensOf } from "./peers/table.ts";
import { type Like, PEERS, type Peer, peerSpeaker } from "./peers/tools.ts";

const HELP = `Usage: npm run build && npm run bench -- [options]

  --peers DIR          a Python 3.11+ environment that holds the peers; without it they are skipped:
                       python3 -m venv DIR && DIR/bin/pip install ${PEERS.map(({ name }) => name).join(" ")} scikit-learn
                       (llm-consortium 0.8.0 imports scikit-learn without asking for it)
  --first-token MS     the scripted models' delay to the first token (default: 500)
  --rate TOKENS        their tokens a second (default: 200)
  --quiet MS           the silence that ends a wave when steps are counted; raise it on a busy machine (default: 600)
  --base-url URL --model NAME
                       one pass of each tool against a real OpenAI-compatible server that needs no key`;

const { values: flags } = parseArgs({
  options: {
    peers: { type: "string" },
    "first-token": { type: "string", default: "500" },
    rate: { type: "string", default: "200" },
    quiet: { type: "string", default: "600" },
    "base-url": { type: "string" },
    model: { type: "string" },
    help: { type: "boolean" },
  },
});

interface Scenario {
  scripts: Script[];
  flags: string[];
  /** Whether the run took the path that its row is named for. */
  isAsMeant(verdict: Verdict, callsOf: (role: string) => number): boolean;
}

const uncontested = (scripts: Script[], judgeCalls: number): Scenario => ({
  scripts,
  flags: [],
  isAsMeant: ({ conflicts, retrials, outcome }, callsOf) =>
    conflicts.length === 0 &&
    retrials.every(({ skipped }) => skipped) &&
    outcome === "decided" &&
    callsOf("judge") === judgeCalls,
});

const contested = (count: number): Scenario => ({
  scripts: DIVIDED,
  flags: ["--rounds", String(count)],
  isAsMeant: (verdict, callsOf) => verdict.rounds.length === count && callsOf("defence") >= count,
});

const panel = (scripts: Script[], revisions: number): Scenario => ({
  scripts,
  flags: ["--protocol", "panel"],
  isAsMeant: (_, callsOf) => callsOf("revise") === revisions,
});

const SCENARIOS = {
  "uncontested, early draft holds": uncontested(AGREEING, 1),
  "uncontested, clerk changes a mark": uncontested(OVERREACHING, 2),
  "uncontested, over --sources": { ...uncontested(AGREEING, 1), flags: ["--sources", PAGES_FOLDER] },
  "one contested round": contested(1),
  "three contested rounds": contested(3),
  "open, over --sources": { ...uncontested(LISTING, 1), flags: ["--sources", PAGES_FOLDER] },
  "panel, split": panel(DIVIDED, 3),
  "panel, unanimous": panel(AGREEING, 0),
};

const callsIn = ({ calls }: Pass, role: string) => calls.filter(({ request }) => roleOf(request) === role);

async function runPeers(backendOf: (peer: Peer) => Backend): Promise<Row[]> {
  const rows: Row[] = [];
  const python = flags.peers && join(resolve(flags.peers), process.platform === "win32" ? "Scripts" : "bin", "python");
  for (const peer of PEERS) {
    const version = python && versionOf(peer, python);
    if (!python || !version) {
      console.log(`${peer.name} is skipped: ${python ? `${python} cannot import it` : "no --peers"}. See --help.`);
      continue;
    }
    console.error(`Running ${peer.name}`);
    // A weak model's replies can crash a peer, which must not cost the others' rows.
    await runPeer(peer, python, backendOf(peer)).then(
      (timed) => rows.push({ name: `${peer.name} ${version}`, timed }),
      (error) => console.log(`${peer.name} failed: ${messageOf(error).trim().split("\n").at(-1)}`),
    );
  }
  return rows;
}

async function withScriptedModels(): Promise<void> {
  const number = (name: "first-token" | "rate" | "quiet") => wholeNumber(name, flags[name]);
  const pace = timed(number("first-token"), number("rate") || stop("--rate takes a number above 0."));

  async function play(name: string, { scripts, flags, isAsMeant }: Scenario, isTimed: boolean): Promise<Pass> {
    console.error(`${isTimed ? "Timing" : "Counting the steps of"} ${name}`);
    const facts = FACTS.filter(({ side }) => scripts === DIVIDED || side !== "no");
    const backend = scripted(speakerOf(scripts), isTimed ? pace : inWaves(number("quiet")));
    const pass = await runColosseum(backend, facts, flags, isTimed);
    const { warnings } = pass.verdict;
    if (warnings.length === 0 && isAsMeant(pass.verdict, (role) => callsIn(pass, role).length)) return pass;
    const roles = pass.calls.map(({ request }) => roleOf(request));
    throw new Error(`"${name}" took another path: ${[roles.join(" "), ...warnings].join(". ")}`);
  }

  const ours: Required<Row>[] = [];
  for (const [name, scenario] of Object.entries(SCENARIOS))
    ours.push({ name, waves: await play(name, scenario, false), timed: await play(name, scenario, true) });
  const [easy, , , one, three, open] = ours.map(({ waves }) => waves) as [Pass, Pass, Pass, Pass, Pass, Pass];

  function lengthOf(like: Like): number {
    // A contested verdict also holds rulings, which no peer writes.
    const written = callsIn(like === "judge" ? easy : three, like).map(
      ({ reply }) => reply?.body.usage?.completion_tokens ?? 0,
    );
    return Math.round(sum(written) / written.length);
  }
  const peers = await runPeers((peer) => scripted(peerSpeaker(peer, lengthOf), pace));
  const strayed = peers.find(({ timed }) => timed.ending !== "consensus" || timed.calls.some(({ reply }) => !reply));
  if (strayed) throw new Error(`${strayed.name} did not take its usual path. Its prompts may have changed.`);

  printTables(ours, peers);
  console.log("\nThe calls in each step");
  for (const { name, waves } of ours) console.log(`${name}: ${describeSteps(waves)}`);
  const each = (measure: (pass: Pass) => number) => (measure(three) - measure(one)) / 2;
  const lengths = (["draft", "attack", "defence", "vote", "judge"] as const).map((like) => `${like} ${lengthOf(like)}`);
  console.log(`
The open question takes ${(tokensOf(open) / tokensOf({ calls: callsIn(open, "draft").slice(0, 1) })).toFixed(1)} times the tokens of one of its drafts, which is one call that reads as much.
Tokens in each of three contested rounds, with the clerk's checks: ${tokensByRound(three).join(", ")}.
From one round to three, each further round adds ${each(stepsOf)} steps and, with its effect on the jury, ${each(tokensOf)} tokens.

The three models are scripted: ${flags["first-token"]} ms to the first token, then ${flags.rate} tokens a second.
${DELAYS}
Colosseum's replies fill each field as its prompt asks, and paraphrase passages of about 200 characters.
Their mean tokens (the judge's uncontested, the rest contested): ${lengths.join(", ")}.
A peer's reply is as long as the like turn: an answer as a draft, a critique or a remark as an attack, a final position
as a defence, a vote as a vote, a synthesis as the judge's. The peers agree at once: compare them with the uncontested rows.
Tokens are counted with OpenAI's o200k tokenizer, for every tool, and include calls that were started early and thrown away.
Colosseum's steps come from a second run, in which the web is instant and all waiting calls are answered together.`);
}

async function withRealModel(baseUrl: string, model: string): Promise<void> {
  const backend = relayed(baseUrl, model);
  const ours: Row[] = [];
  for (const name of ["colosseum", "panel"]) {
    console.error(`Running ${name}`);
    const facts = FACTS.filter(({ side }) => side !== "no");
    const pass = await runColosseum(backend, facts, ["--protocol", name, "--max-time", "2h"], true);
    for (const warning of pass.verdict.warnings) console.log(`${name}: ${warning}`);
    ours.push({ name: `${name}, rounds: ${pass.verdict.rounds.length}`, timed: pass });
  }
  printTables(ours, await runPeers(() => backend));
  console.log(`
${model} takes all three seats, and tokens are the server's own count. The question and the pages are invented.
${DELAYS}
Steps are an upper bound: a call counts as waiting for every call that was answered before it began.`);
}

if (flags.help) console.log(HELP);
else {
  if (flags["base-url"] && flags.model) await withRealModel(flags["base-url"], flags.model);
  else if (flags["base-url"] || flags.model) stop("Give both --base-url and --model.");
  else await withScriptedModels();
  console.log(`Some providers bill reply schemas as input. The path is the chain of requests that were waited for, as the servers saw it.
The peers search for nothing and check no evidence; nor does the panel. Colosseum's debates search, read and check in these times.`);
}
