import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { debate } from "../../src/index.ts";
import { fold } from "../../src/record/fold.ts";
import { modelServer } from "./model-server.ts";

export const QUESTION = "Is the Harwick bridge open to lorries?";

/** No encoder is downloaded. */
export const OFFLINE = { HF_HUB_OFFLINE: "1" };

/** Old pages earn no HIGH, so these never age. */
export const RECENTLY = `${new Date().getUTCFullYear() - 1}-12-01`;

const page = (site, text, date = RECENTLY) => ({
  url: `https://${site}.example/bridge`,
  title: `Harwick notes from ${site}`,
  text,
  date,
});

export const PAGES = {
  yes: [
    page("council", "The Harwick bridge reopened to lorries after its deck was rebuilt."),
    page("courier", "Hauliers confirm that lorries cross the reopened Harwick bridge every morning."),
    page("gazette", "Engineers cleared the reopened Harwick bridge for lorries of any legal weight."),
  ],
  no: [
    page("police", "Lorries are banned from the Harwick bridge until further notice."),
    page("radio", "A driver was fined for taking a lorry over the Harwick bridge, where lorries are banned."),
  ],
  beside: [page("tourism", "The Harwick bridge is painted green and appears on postcards with lorries and boats.")],
};

export const sideOf = (text) => (/reopened|재개통/.test(text) ? "yes" : /banned|금지/.test(text) ? "no" : null);

/** A script for the bridge question. */
export const seat = (stance, replies = {}) => ({ stance, sideOf, replies });

/** Replies that change some fields of the usual one. */
export const amend = (fields) => (turn) => ({
  ...turn.usual,
  ...(typeof fields === "function" ? fields(turn) : fields),
});

export const selfContained = { parse: amend({ selfContained: true }) };

/** Plays a whole run over HTTP, in a scratch home and an empty environment. */
export async function play({
  scripts,
  question = QUESTION,
  pages = PAGES.yes,
  server: serverOptions = {},
  ...options
}) {
  const server = await modelServer(scripts, serverOptions);
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  const queries = [];
  const search = async (query) => {
    queries.push(query);
    return typeof pages === "function" ? pages(query) : pages;
  };
  try {
    const searching = options.protocol === "panel" ? {} : { search };
    const { models, baseUrl } = server;
    const run = debate(question, {
      models,
      baseUrl,
      home,
      env: OFFLINE,
      keep: false,
      seed: 1,
      ...searching,
      ...options,
    });
    const entries = [];
    for await (const entry of run) entries.push(entry);
    return { verdict: await run, entries, state: fold(entries), calls: server.calls, queries };
  } finally {
    await server.close();
    rmSync(home, { recursive: true, force: true });
  }
}

export const DIFF = `diff --git a/src/pay.js b/src/pay.js
--- a/src/pay.js
+++ b/src/pay.js
@@ -10,4 +10,3 @@ export function pay(user, amount) {
   const account = load(user);
-  if (account.balance < amount) throw new Error("Too little money");
   account.balance -= amount;
   save(account);
`;

const finding = { passages: ["P1"], text: "account.balance -= amount;", kind: "fact" };
const reviewer = {
  stance: "no",
  replies: {
    draft: amend({ claims: [finding] }),
    attack: amend({ points: [] }),
    judge: amend({ sentences: [finding] }),
  },
};

const changes = (length) => Array.from({ length }, (_, at) => `Release 7 removes the option \`legacy_${at + 1}\`.`);
export const CHANGES = changes(40);
export const changelog = (items) => ({
  name: "changes.md",
  text: `# Release 7\n\n## Removed options\n\n- ${changes(items).join("\n- ")}\n`,
});

/** It finds every passage, and the judge sets the first few out in every form. */
const lister = {
  sideOf: (text) => (/removes/.test(text) ? "yes" : null),
  replies: {
    parse: amend({ shape: "open", exhaustive: true, aboutMaterial: false }),
    judge: amend(({ data: { claims } }) => ({
      sentences: [
        { form: "lead", text: "Release 7 removes the option", covers: [claims[0].id], kind: "fact" },
        { form: "lead", text: "Search your settings for each before you upgrade.", kind: "reasoning" },
        { form: "heading", text: "Removed options" },
        ...claims.slice(0, 30).map(({ id }) => ({ form: "item", covers: [id], text: "" })),
        { form: "step", text: "Take a backup.", kind: "reasoning" },
        { form: "sentence", text: "Keep it for a week.", kind: "reasoning" },
        { form: "step", text: "Run this:", kind: "reasoning" },
        { form: "subcode", text: "grep legacy_ app.conf \\\n  | sort" },
        { form: "columns", text: "If you | Then" },
        { form: "row", text: "use none | upgrade now", kind: "reasoning" },
      ],
    })),
  },
};

const fault = (severity, line, fix) => ({ text: line, line, severity, fix, passages: ["P1"] });

/** It rates two faults in `DIFF`. */
export const faultFinder = {
  replies: {
    parse: amend({ shape: "open", aboutMaterial: true }),
    draft: amend({
      claims: [],
      faults: [
        fault("minor", "save(account);", "Await `save`."),
        fault("major", "account.balance -= amount;", "Put the check of the balance back."),
      ],
    }),
  },
};

export const SAMPLES = {
  list: {
    question: "Which options does release 7 remove?",
    scripts: { alpha: lister, beta: lister, gamma: lister },
    attachments: [changelog(CHANGES.length)],
    search: "none",
  },
  faults: {
    question: "Is this safe to merge?",
    scripts: { alpha: faultFinder, beta: faultFinder, gamma: faultFinder },
    material: [{ name: "standard input", text: DIFF }],
    search: "none",
  },
  easy: { scripts: { alpha: seat("yes"), beta: seat("yes"), gamma: seat("yes") } },
  contested: { scripts: { alpha: seat("no"), beta: seat("no"), gamma: seat("yes") } },
  deadlocked: {
    scripts: { alpha: seat("yes"), beta: seat("no"), gamma: seat("yes") },
    pages: [...PAGES.yes, ...PAGES.no],
  },
  unverified: { scripts: { alpha: seat("yes") }, pages: [] },
  korean: {
    question: "하윅 다리는 화물차가 다닐 수 있나요?",
    scripts: { alpha: seat("yes"), beta: seat("no") },
    pages: [
      page("council", "하윅 다리는 상판 공사를 마치고 화물차에 재개통되었다."),
      page("courier", "운송 업체들은 재개통한 하윅 다리로 화물차가 매일 다닌다고 밝혔다."),
    ],
  },
  review: {
    question: "Is this safe to merge?",
    scripts: { alpha: reviewer, beta: reviewer, gamma: reviewer },
    material: [{ name: "standard input", text: DIFF }],
    search: "none",
  },
  panel: {
    question: "Should we bootstrap or raise venture capital?",
    protocol: "panel",
    scripts: {
      alpha: seat("bootstrap"),
      beta: seat("bootstrap", { revise: amend({ stance: "hybrid" }) }),
      gamma: seat("venture capital"),
    },
  },
};

/** The journals of some scripted runs, by name. */
export async function sampleRuns() {
  const runs = {};
  for (const [name, sample] of Object.entries(SAMPLES)) runs[name] = (await play(sample)).entries;
  return runs;
}
