import type { Model, ModelRequest } from "../models/model.ts";
import { estimatePromptTokens, estimateTokens } from "../models/tokens.ts";
import { knownAnswer } from "../protocols/clerk/controls.ts";

/** One request to a scripted model, with what its prompt shows. */
export interface Turn {
  /** parse, draft, attack, defence, vote, support, bearing, reading, judge, expert, redraft, review, objection; in a panel, propose, critique, revise, summary. */
  role: string;
  prompt: string;
  /** The speaker's letter, once the drafts are revealed. */
  seat: string | undefined;
  passages: { id: string; text: string }[];
  /** What the script would reply if it were left alone. */
  usual: Record<string, unknown>;
}

export interface Script {
  /** What it answers. Default: "yes". */
  stance?: string;
  /** The stance that a passage or a claim tells for, or null for none. Default: everything tells for `stance`. */
  sideOf?(text: string): string | null;
  /** Replies by role: an object, raw text, or undefined for the usual. To throw is to fail the call. */
  replies?: Record<string, (turn: Turn) => unknown>;
}

const rows = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match.slice(1).map(String));
const bare = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s|]+/g, " ")
    .trim()
    .replace(/\.$/, "");
const byKey = <Value>(keys: string[], value: (key: string) => Value) =>
  Object.fromEntries(keys.map((key) => [key, value(key)]));

/** A clerk that reads literally: a passage supports what it contains. */
function support(prompt: string): Record<string, unknown> {
  const marks: Record<string, unknown> = {};
  for (const block of prompt.split(/\n\n(?=Passage)/).slice(1)) {
    const passages = block.replace(/\nclaim\d+:.*/s, "").split(/\n(?=Passage)/);
    for (const [number, claim = ""] of rows(block, /^claim(\d+): (.*)$/gm)) {
      const basis = passages.flatMap((passage, index) =>
        bare(passage).includes(bare(claim)) ? String.fromCharCode(97 + index) : [],
      );
      marks[`claim${number}`] = (knownAnswer(claim) ?? basis.length > 0) ? "supported" : "unsupported";
      if (passages.length > 1) marks[`basis${number}`] = basis;
    }
  }
  return marks;
}

function bearing(prompt: string, sideOf: (text: string) => string | null): Record<string, unknown> {
  const answers = rows(prompt, /^(answer\d+): (.*)$/gm);
  const weigh = (claim: string, answer: string) => {
    const side = knownAnswer(claim) === undefined ? sideOf(claim) : null;
    // A draft answer is a whole text, and is on the side that it argues.
    const other = answer.length > 40 ? sideOf(answer) : answer;
    return side === null || other === null ? "beside" : bare(side) === bare(other) ? "for" : "against";
  };
  return Object.fromEntries([
    ...rows(prompt, /^(claim\d+): (.*)$/gm).map(([key, claim = ""]) => [
      key,
      Object.fromEntries(answers.map(([name, answer = ""]) => [name, weigh(claim, answer)])),
    ]),
    ...rows(prompt, /^(pair\d+): "(.*)" \/ ".*"$/gm).map(([key, label = ""]) => [
      key,
      knownAnswer(label) ? "same" : "different",
    ]),
  ]);
}

/** A small clerk's one question about one passage: whether it supports a claim, or which answer it points to. */
function reading(prompt: string, sideOf: (text: string) => string | null): string {
  const [, passage = "", question = "", offered = ""] =
    /<data kind="passage">\n(.*)\n<\/data>\nQuestion: (.*)\nAnswers: ([^\n]*)/s.exec(prompt) ?? [];
  const claim = /^True or false: (.*)/s.exec(question)?.[1];
  if (knownAnswer(passage) === false) return "unknown";
  if (claim) return (knownAnswer(claim) ?? bare(passage).includes(bare(claim))) ? "true" : "unknown";
  const side = sideOf(passage);
  const choices = side === null ? [] : [side, "something else"];
  return choices.find((choice) => offered.includes(JSON.stringify(choice))) ?? "unknown";
}

function read({ name, prompt }: Pick<ModelRequest, "name" | "prompt">): Omit<Turn, "usual"> {
  const passages = rows(prompt, /^\[(P\d+)\] \(.*?\)(?: |\n\| )(.*)$/gm).map(([id = "", text = ""]) => ({ id, text }));
  return { role: name, prompt, seat: /^You are ([A-Z])\b/m.exec(prompt)?.[1], passages };
}

/** An honest debater: it quotes what tells for its stance, attacks with what it finds, and concedes when it has nothing. */
function usualReply(script: Script, { role, prompt, passages }: Omit<Turn, "usual">): Record<string, unknown> {
  const sideOf = script.sideOf ?? (() => script.stance ?? "yes");
  const stance = /Yours is now "(.*?)";/.exec(prompt)?.[1] ?? script.stance ?? "yes";
  const quotes = (side: string | undefined, among = passages) =>
    among
      .filter(({ text }) => side !== undefined && sideOf(text) === side)
      .map(({ id, text }) => ({ passages: [id], text, kind: "fact" }));
  const hunch = (text: string) => ({ passages: [], text, kind: "reasoning" });
  const position = `The answer is ${stance}.`;
  const stances = rows(/kind="stances">\n(.*?)<\/data>/s.exec(prompt)?.[1] ?? "", /^"(.*?)"/gm).map(
    ([name = ""]) => name,
  );
  const rulings = byKey(
    rows(prompt, /^(X\d+):/gm).map(([id = ""]) => id),
    () => ({ reason: "If one source is right, then its side; if the other, then the other.", winner: "draw" }),
  );

  switch (role) {
    case "parse": {
      const question = /^Question: (.*)$/m.exec(prompt)?.[1] ?? "";
      const keywords = question.split(/\s+/).slice(0, 5);
      const kind = { type: "factual", stakes: "medium", language: "en", axis: "whether it is so", options: [] };
      return {
        ...kind,
        keywords,
        selfContained: false,
        changesWithTime: false,
        year: 0,
        aboutMaterial: true,
        searchFor: question,
        searchAgainst: `${question} false`,
      };
    }
    case "draft": {
      const found = quotes(stance);
      const claims =
        found.length > 0
          ? [...new Set([found[0], found.at(-1)])]
          : [hunch(`It stands to reason that it is ${stance}.`)];
      return {
        claims,
        position,
        stance,
        counter: "The sources could be wrong.",
        confidence: 70,
        search: /^Question: (.*)$/m.exec(prompt)?.[1],
      };
    }
    case "attack": {
      const rival = /(?:claims of|or that) ([A-Z])\b/.exec(prompt)?.[1];
      const theirs = new RegExp(`^${rival} answers "(.*)"`, "m").exec(prompt)?.[1];
      const fresh = /searches found (P.*)\./.exec(prompt)?.[1]?.split(", ") ?? [];
      const against = passages.filter(({ id, text }) => fresh.includes(id) && ![null, theirs].includes(sideOf(text)));
      const points = against
        .slice(0, 1)
        .map(({ id, text }) => ({ target: "stance", passages: [id], text, kind: "fact" }));
      return { points, stance, because: "none" };
    }
    case "defence": {
      const [grounds] = quotes(stance);
      const keys = /Answer (X.*)\.$/m.exec(prompt)?.[1]?.split(", ") ?? [];
      const attack = new RegExp(`^${keys[0]}: .*?\\[C\\d+\\] (.*)$`, "m").exec(prompt)?.[1] ?? "";
      const ending = grounds ? stance : (sideOf(attack) ?? stance);
      const replies = byKey(keys, () =>
        grounds ? { answer: "rebut", ...grounds } : { answer: "concede", ...hunch("") },
      );
      return { replies, position: `The answer is ${ending}.`, stance: ending, because: "none" };
    }
    case "vote":
      return { stance, because: "none" };
    case "support":
      return support(prompt);
    case "bearing":
      return bearing(prompt, sideOf);
    case "reading":
      return { answer: reading(prompt, sideOf) };
    case "expert":
      return { rulings };
    case "judge":
    case "redraft": {
      const told = /^The answer is "(.*)"\.$/m.exec(prompt)?.[1];
      const chosen =
        told ?? (stances.length === 1 && !prompt.includes("No single stance stands") ? stances[0] : undefined);
      const grounds = chosen ? quotes(chosen).slice(0, 2) : stances.flatMap((side) => quotes(side).slice(0, 1));
      const sentences = [
        hunch(chosen ? `The answer is ${chosen}.` : "It depends on which source is right."),
        ...grounds,
      ];
      return { rulings, stance: chosen ?? "it depends", sentences, wrongIf: "The sources are mistaken." };
    }
    case "objection":
      return hunch("The sources may be out of date.");
    case "review":
      return { reason: "It names no error.", accepted: false };
    case "critique":
      return byKey(
        rows(prompt, /^([A-Z]) answers/gm).map(([seat = ""]) => seat),
        () => ({ flaw: "", verdict: "sound" }),
      );
    case "summary":
      return { answer: /The panel's answer is .*/.exec(prompt)?.[0] ?? "The panel is split." };
    default:
      return { reasoning: `It stands to reason that it is ${stance}.`, position, stance };
  }
}

/** A script's reply to one request, as the text that a model would send. */
export async function scriptedReply(script: Script, request: Pick<ModelRequest, "name" | "prompt">): Promise<string> {
  const turn = read(request);
  const usual = usualReply(script, turn);
  const reply = (await script.replies?.[turn.role]?.({ ...turn, usual })) ?? usual;
  if (typeof reply === "string") return reply;
  // A small model is asked for its stance by another name.
  return JSON.stringify(
    turn.prompt.includes('"shortAnswer"') ? { shortAnswer: Object(reply).stance, ...reply } : reply,
  );
}

/** A model for tests. It needs no key or network, and reports show it as `scripted:NAME`. */
export function scriptedModel(name: string, script: Script = {}): Model {
  return {
    id: `scripted:${name}`,
    destination: "this machine",
    billing: "free",
    local: false,
    contextTokens: 128_000,
    worstCostUsd: () => null,
    async complete(request, signal) {
      const text = await scriptedReply(script, request);
      signal.throwIfAborted();
      const tokens = { inputTokens: estimatePromptTokens(request), outputTokens: estimateTokens(text) };
      return { text, ...tokens, costUsd: 0, temperature: request.temperature, cutOff: false };
    },
  };
}
