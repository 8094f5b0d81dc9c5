// Scripts that answer at the length that the prompts ask for, and paraphrase, so that code alone can mark no claim.
import type { Script, Turn } from "../../src/testing/script.ts";
import { FACTS, type Fact, pick } from "./story.ts";

const LEAD_INS = ["The record shows", "It is reported", "A source says", "The evidence is", "We can read"].flatMap(
  (opening) => ["", " here", " plainly", " in this case"].map((adverb) => `${opening}${adverb} that`),
);
const OVERREACH = "Every haulier in the country has chosen the Harwick bridge as its main crossing for heavy lorries.";

const factIn = (text: string) => FACTS.find(({ passage, claim }) => text.includes(passage) || text.includes(claim));

function sideOf(text: string): string | null {
  const side = factIn(text)?.side ?? "beside";
  return side === "beside" ? null : side;
}

const position = (stance: string) =>
  stance === "yes"
    ? "Yes, the Harwick bridge is open to heavy lorries, going by what officials and its daily users report."
    : "No, the Harwick bridge is closed to heavy lorries, going by what the police and the council report.";

const reasoning = (stance: string) =>
  `A bridge of this age is usually restricted while it is repaired, so the question is whether the work has ended. Such work tends to take a year or two, and the authority then either lifts the limit or makes it permanent. Hauliers press hard for a reopening, while councils fear the cost of further damage. I have weighed both against the little that I know of the place. ${position(stance)}`;

/** The date is left out, so that every day's run is the same. */
const seedOf = ({ prompt }: Turn, name: string) => [name, prompt.replace(/^Today is .*/, "")];

function script(name: string, stance: string, { overreaches = false, lists = false } = {}): Script {
  /** Paraphrases the last passages shown that fit, which are its own or the newest, and prefers pages to snippets. */
  function claims(turn: Turn, count: number, fits: (fact: Fact, id: string) => boolean) {
    const isRead = ({ id }: { id: string }) =>
      Number(!new RegExp(`^\\[${id}\\] .*(snippet|low reliability)`, "m").test(turn.prompt));
    const cited = turn.passages
      .toSorted((a, b) => isRead(a) - isRead(b))
      .flatMap(({ id, text }) => {
        const fact = factIn(text);
        if (!fact || !fits(fact, id)) return [];
        return { passages: [id], text: `${pick(LEAD_INS, seedOf(turn, name), id)} ${fact.claim}.`, kind: "fact" };
      });
    return cited.slice(-count);
  }
  const on = (side: string) => (fact: Fact) => fact.side === side;

  function ballot(turn: Turn) {
    const words = pick(FACTS.filter(on(stance)), seedOf(turn, name)).passage.match(/\b[a-z]{6,}/g) ?? [];
    return { stance, because: "none", withdraw: [], search: `Harwick ${words.slice(0, 5).join(" ")}` };
  }

  /** It writes a lead, and leaves the list to code. */
  function leadOnly({ data }: Turn) {
    const [first] = data.claims ?? [];
    const sentences = [
      { form: "lead", covers: [first?.id], passages: [], text: `In short: ${first?.text}`, kind: "fact" },
    ];
    return { sentences, wrongIf: "A newer traffic order has changed the weight limit." };
  }

  function verdict(turn: Turn) {
    if (lists) return leadOnly(turn);
    const isSplit = turn.usual.stance === "it depends";
    const lead = isSplit
      ? "If the reopening is the later news, heavy lorries may cross the bridge; if the ban is, they must go round."
      : position("yes");
    const grounds = isSplit
      ? [...claims(turn, 2, on("yes")), ...claims(turn, 1, on("no"))]
      : claims(turn, 3, on("yes"));
    const reason = "If the reopening came after the ban, then the bridge is open; if before it, then it is closed.";
    const rulings = Object.keys(turn.usual.rulings ?? {}).map((id) => [id, { reason, winner: "draw" }]);
    return {
      ...(rulings.length > 0 && { rulings: Object.fromEntries(rulings), stance: turn.usual.stance }),
      sentences: [{ passages: [], text: lead, kind: "reasoning" }, ...grounds],
      wrongIf: "A newer traffic order has changed the weight limit since these sources were written.",
    };
  }

  const proposal = () => ({ working: reasoning(stance), position: position(stance), stance });
  const replies: Script["replies"] = {
    parse: ({ usual: { aboutMaterial: _, searchFor: __, ...usual } }) => ({
      ...usual,
      keywords: ["Harwick bridge", "heavy lorries", "weight limit"],
      axis: "whether a weight limit on the bridge is in force",
      options: lists ? [] : ["yes", "no"],
      shape: lists ? "open" : "closed",
      searchAgainst: "Harwick bridge closed, heavy lorries banned",
    }),
    draft: (turn) => ({
      shape: lists ? "open" : "closed",
      claims: claims(turn, lists ? FACTS.length : 3, on(stance)).map((claim, index) =>
        overreaches && index === 0 ? { ...claim, text: OVERREACH } : claim,
      ),
      position: position(stance),
      stance,
      counter: "The sources may be out of date, since weight limits can change at short notice.",
      confidence: 75,
      search: ballot(turn).search,
    }),
    attack(turn) {
      const { rivalStance, fresh = [] } = turn.data;
      const agrees = lists || rivalStance === stance;
      const points = agrees ? [] : claims(turn, 2, (fact, id) => fact.side === stance && fresh.includes(id));
      return { points: points.map((point) => ({ target: "stance", ...point })), ...ballot(turn) };
    },
    defence(turn) {
      const keys = Object.keys(turn.usual.replies ?? {});
      const grounds = claims(turn, keys.length, on(stance));
      const rebuttals = keys.map((key, index) => [key, { answer: "rebut", ...grounds[index % grounds.length] }]);
      return { replies: Object.fromEntries(rebuttals), position: position(stance), ...ballot(turn) };
    },
    support({ data, usual }) {
      const ours = (data.items ?? []).flatMap(({ id: key, text }) =>
        text === OVERREACH ? [[key, "partial"]] : factIn(text) ? [[key, "supported"]] : [],
      );
      return { ...usual, ...Object.fromEntries(ours) };
    },
    pool: ({ data: { items = [] }, usual }) => ({
      ...usual,
      same: FACTS.map((fact) => items.flatMap(({ text }, at) => (factIn(text) === fact ? at + 1 : []))).filter(
        (group) => group.length > 1,
      ),
    }),
    judge: verdict,
    redraft: verdict,
    objection: (turn) => ({
      passages: turn.passages.slice(-1).map(({ id }) => id),
      text: "The source describes one moment only, and an old bridge can have its weight limit changed within days.",
      kind: "reasoning",
    }),
    propose: proposal,
    revise: proposal,
    critique({ prompt, usual }) {
      const flaw = "It rests on how such repairs usually go, and cites nothing about this bridge.";
      const isSplit = prompt.includes('answers "no"');
      return isSplit
        ? Object.fromEntries(Object.keys(usual).map((id) => [id, { flaw, verdict: "unsupported" }]))
        : usual;
    },
    summary: () => ({ answer: `${position("yes")} ${reasoning("yes").split(". ").slice(0, 2).join(". ")}.` }),
  };
  return { stance, sideOf, replies };
}

export const AGREEING = [script("alpha", "yes"), script("beta", "yes"), script("gamma", "yes")];
export const OVERREACHING = AGREEING.with(2, script("gamma", "yes", { overreaches: true }));
export const DIVIDED = AGREEING.with(2, script("gamma", "no"));
export const LISTING = ["alpha", "beta", "gamma"].map((name) => script(name, "yes", { lists: true }));
