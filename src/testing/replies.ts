import type { TaskData } from "../prompts/task-data.ts";
import type { SideOf } from "./clerk-replies.ts";
import { bearing, pool, support } from "./clerk-replies.ts";
import type { Script } from "./script.ts";

const DRAW = { reason: "If one source is right, then its side; if the other, then the other.", winner: "draw" };

const hunch = (text: string) => ({ passages: [], text, kind: "reasoning" });

const quote = ({ id, text }: { id: string; text: string }) => ({ passages: [id], text, kind: "fact", quote: id });

/** On an open question each passage that takes any side is a finding. Nothing is attacked or given up, and each conflict is drawn. */
const OPEN: Record<string, (data: TaskData, sideOf: SideOf) => Record<string, unknown>> = {
  draft: ({ passages = [] }, sideOf) => ({
    shape: "open",
    claims: passages.filter(({ text }) => sideOf(text)).map(quote),
    position: "Several things hold.",
  }),
  attack: () => ({ points: [] }),
  defence: ({ items = [] }) => ({
    replies: Object.fromEntries(items.map(({ id }) => [id, { answer: "rebut", text: "" }])),
  }),
  judge: ({ items = [], claims = [] }) => ({
    rulings: Object.fromEntries(items.map(({ id }) => [id, DRAW])),
    sentences: [
      claims[0] ? { form: "lead", covers: [claims[0].id], text: "" } : { form: "lead", ...hunch("Nothing was found.") },
    ],
  }),
};

/** An honest debater: it quotes what tells for its stance, attacks with what it finds, and concedes when it has nothing. */
export function usualReply(script: Script, role: string, data: TaskData): Record<string, unknown> {
  const { question = "Is it so?", passages = [], items = [], stances = [] } = data;
  const sideOf = script.sideOf ?? (() => script.stance ?? "yes");
  const stance = data.seat && data.stance !== undefined ? (data.stance ?? "cannot tell") : (script.stance ?? "yes");
  const position = `The answer is ${stance}.`;
  const quotes = (side: string) => passages.filter(({ text }) => sideOf(text) === side).map(quote);
  const forEach = (reply: object) => Object.fromEntries(items.map(({ id }) => [id, reply]));
  const rulings = forEach(DRAW);

  const open = OPEN[role === "redraft" || role === "expert" ? "judge" : role];
  if (data.shape === "open" && open) return open(data, sideOf);
  switch (role) {
    case "parse": {
      const kind = { type: "factual", stakes: "medium", language: "en", axis: "whether it is so", options: [] };
      const flags = { selfContained: false, changesWithTime: false, year: 0, aboutMaterial: true };
      const keywords = question.split(/\s+/).slice(0, 5);
      return { ...kind, ...flags, keywords, searchFor: question, searchAgainst: `${question} false` };
    }
    case "draft": {
      const found = quotes(stance);
      const guess = { ...hunch(`It stands to reason that it is ${stance}.`), quote: passages[0]?.id };
      const claims = found.length > 0 ? [...new Set([found[0], found.at(-1)])] : [guess];
      return { claims, position, stance, counter: "The sources could be wrong.", confidence: 70, search: question };
    }
    case "attack": {
      const against = passages.filter(
        ({ id, text }) => data.fresh?.includes(id) && ![null, data.rivalStance].includes(sideOf(text)),
      );
      const points = against.slice(0, 1).map((passage) => ({ target: "stance", ...quote(passage) }));
      return { points, stance, because: "none" };
    }
    case "defence": {
      const [grounds] = quotes(stance);
      const ending = grounds ? stance : (sideOf(items[0]?.text ?? "") ?? stance);
      const replies = forEach(
        grounds ? { answer: "rebut", ...grounds } : { answer: "concede", ...hunch(""), quote: passages[0]?.id },
      );
      return { replies, position: `The answer is ${ending}.`, stance: ending, because: "none" };
    }
    case "vote":
      return { stance, because: "none" };
    case "support":
      return support(data);
    case "bearing":
      return bearing(data, sideOf);
    case "statement":
      return { statement: `${question} ${stance}` };
    case "pool":
      return pool(data, sideOf);
    case "repair":
      return { repairs: [] };
    case "expert":
    case "judge":
    case "redraft": {
      const told = data.stance ?? (stances.length === 1 ? stances[0] : undefined);
      const chosen = told === "it depends" ? undefined : told;
      const grounds = chosen ? quotes(chosen).slice(0, 2) : stances.flatMap((side) => quotes(side).slice(0, 1));
      const lead = chosen ? `The answer is ${chosen}.` : "It depends on which source is right.";
      const written = { sentences: [hunch(lead), ...grounds], answer: grounds[0]?.text ?? lead };
      return { rulings, stance: chosen ?? "it depends", ...written, wrongIf: "The sources are mistaken." };
    }
    case "objection":
      return { ...hunch("The sources may be out of date."), quote: data.fresh?.[0] ?? passages[0]?.id };
    case "review":
      return { reason: "It names no error.", accepted: false };
    case "critique":
      return forEach({ flaw: "", verdict: "sound" });
    case "answer":
      return { answer: [position], stance };
    case "summary":
      return { answer: data.stance ? `The answer is "${data.stance}".` : "The vote is split." };
    default:
      return { working: `It stands to reason that it is ${stance}.`, position, stance };
  }
}
