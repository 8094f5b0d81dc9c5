import {
  choice,
  entries,
  flag,
  likeOneOf,
  longText,
  object,
  oneOf,
  optionalList,
  optionalText,
  text,
} from "../../../prompts/fields.ts";
import { data, lines } from "../../../prompts/text.ts";
import { isFraming, setAsMarkdown } from "../../../record/answer-text.ts";
import { type Claim, Winner } from "../../../record/parts.ts";
import { byId, type State } from "../../../record/state.ts";
import { figuresOf } from "../../../referee/marks.ts";
import { isOpen } from "../../../referee/stances.ts";
import { claimsOf } from "../../../referee/standing.ts";
import { describeClaim, itemsOf, reminder, taskData } from "../../common/briefing.ts";
import { jurorData, mattersOf } from "../../common/conflicts.ts";
import { MARKDOWN_RULE } from "../../common/written.ts";
import { IT_DEPENDS, type Tasks } from "../spoken.ts";
import { dossier, repliesFor } from "./dossier.ts";
import { withPassages } from "./listing.ts";
import { CLAIM_RULE, claimFields, speech } from "./wording.ts";

const MOST_SENTENCES = 400;
const LONGEST_ANSWER = 30_000;
const LONG_LIST = 130;
const MARKDOWN = longText(LONGEST_ANSWER).refine(Boolean, "it is empty");
const JUROR = { temperature: 0.2, forVerdict: true };

function rulings(state: State, areDue: boolean) {
  const keys = areDue ? mattersOf(state).map(([{ id }]) => id) : [];
  return {
    field: entries(keys, object({ id: oneOf(keys, ""), reason: optionalText(400), winner: choice(Winner.options) })),
    rule:
      keys.length === 0
        ? `"rulings" is [].`
        : `Under "rulings", rule on ${keys.join(", ")}: each has that "id", a "reason" of one sentence and a "winner": "attack" (what it attacked cannot stand), "defence" (it stands, and the attack fails), "both" (each is partly right, or they do not really conflict) or "draw". Read the passages yourself. Where sources disagree, weigh how many separate ones say each, their dates, and whether each fits the rest of what it says. Draw only when nothing favours a side, with a reason that reads "If X, then A; if Y, then B".`,
    room: 150 * keys.length,
  };
}

function stanceRule(state: State, stances: string[]): string {
  if (isOpen(state))
    return `"stance" is empty. Assert nothing that you rule against: if a source says it, name that version and why it is outweighed. Say plainly what is unsettled.`;
  const [only, ...rivals] = stances;
  return lines(
    rivals.length > 0
      ? `"stance" is one of ${stances.map((one) => JSON.stringify(one)).join(", ")}.`
      : `"stance" is "${only}"${only === IT_DEPENDS ? ", since no single stance stands" : ": that is the answer"}.`,
    stances.includes(IT_DEPENDS) &&
      `With "${IT_DEPENDS}", say plainly what is unsettled, as "if X, then A; if Y, then B". Never present a split as agreement.`,
  );
}

/** Little is laid down, since a model that is given an outline fills it, whatever the question needs. */
function outline(state: State, claims: Claim[]): string {
  if (claims.some(({ fault }) => fault))
    return `Keep the lead to two sentences. Give each real fault, the worst first, a heading that says what goes wrong and ends with its claim's id, as in "### Empty orders crash the export [C4]". Under it say why, naming the functions, what triggers it and what that does through their callers: in two or three short sentences, or as labelled items if there is more. Put an example, with the result before and now, in a few lines of code and not in prose. Its place, severity and fix are added for you, so leave those out. End under a heading with no id: each harmless change as an item, with why it is harmless and any claim's id, and then what the asker should do now, without repeating the fixes.`;
  return lines(
    "Where a plan is wanted, make it concrete enough to start on: their own figures, settings and commands beside the step that they belong to, and how to test it. Where evidence is weighed, say how strong it is and what kind of sources you had. Where a list is wanted, give it whole, with each fix beside its item.",
    isOpen(state) &&
      (state.parse?.exhaustive
        ? "Each checked claim whose id you do not give is listed below your text."
        : "Leave out the claims that the asker can do without: the full report lists them."),
    claims.length > LONG_LIST &&
      `Do not copy out a long list: an item that is only "[C7]" places that claim as it stands.`,
  );
}

const MANNER = `Write the answer as "markdown", for an asker who will act on it and sees nothing else. Its first paragraph is the lead: one short sentence in bold that answers directly, and no more firmly than the evidence allows, then at most three on why and on the main catch. A simple fact needs little more. Otherwise write the reply that you would give if they had asked you directly, in the order in which they asked, and no longer than that. The claims are colleagues' notes, and neither an outline nor wording to keep: use them to catch what you would have missed, and read the passages for what they missed. Say each thing once, and give a minor point a few words at most. ${MARKDOWN_RULE}`;

/** Left alone, a judge joins the replies into one that is half as long again, and harder to act on. */
function fromReplies({ parse }: State, replies: string[]): string | false {
  const words = Math.max(...replies.map((reply) => reply.split(/\s+/).length));
  return (
    replies.length > 0 &&
    lines(
      "Start from the clearest of the colleagues' replies. Keep its order, wording, tables and code where they are good, and correct it by the passages.",
      parse?.exhaustive
        ? "Work in every item that it lacks."
        : `Work in a point that only another has if it would change what the asker does, and cut something weaker for it. Recommend one course. Write at most ${words} words, not counting code and grounds.`,
    )
  );
}

const GROUNDS = `End each sentence, or each run of them in one paragraph, item or table row, with its grounds in brackets. "[C7, P3]" says that the passages state it, and gives the id of each claim that it states and of any further passage. "[from P3, C7]" marks what you infer or advise from them, and "[own]" advice or an example that rests on none. Give an inference, a caveat of your own or general knowledge a sentence of its own, worded so that a reader can tell it from what the passages state. Each run of words, the lead's too, is checked by itself against its grounds alone, and fails if it has none; code blocks need none.`;

const record = (state: State, shown: string[]) => withPassages(state, shown, dossier(state).text);

function writing(name: string, state: State, stances: string[], shown: string[], brief: (string | false)[]) {
  const ruled = rulings(state, name === "judge");
  const { claims } = dossier(state);
  const replies = repliesFor(state, stances);
  const hasSources = !state.parse?.selfContained;
  return speech(name, {
    shared: [record(state, shown)],
    own: [
      ...replies.map((reply) => data("a colleague's reply, unchecked", [reply])),
      ...brief,
      ruled.rule,
      MANNER,
      fromReplies(state, replies),
      outline(state, claims),
      "Where a dispute stays open, still say which version is likelier, and why. Sure general knowledge may complete what the sources hint at, or tip a dispute.",
      hasSources && GROUNDS,
      stanceRule(state, stances),
      `"wrongIf" names, in a short sentence, a fact about the asker's own case that may well hold and would overturn the lead. Most often there is none, and it is empty. Do not mention the debate, the debaters or any confidence.`,
      reminder(state),
    ],
    data: { ...jurorData(state, stances, shown), claims: itemsOf(claims), shape: isOpen(state) ? "open" : "closed" },
    shape: object({
      rulings: ruled.field,
      stance: likeOneOf(stances),
      markdown: MARKDOWN,
      wrongIf: optionalText(400),
    }),
    maxOutputTokens: Math.min(8000, 2000 + 150 * claims.length) + ruled.room,
    ...JUROR,
  });
}

function describeDraft(state: State): string | false {
  const sentences = claimsOf(state, state.answers.at(-1)?.sentences ?? []);
  return data(
    "draft answer",
    sentences.map((claim) => describeClaim(claim)),
  );
}

/** With its tables and lists, and each sentence's own id as its grounds, so that it can be copied where it stays. */
function draftAsWritten(state: State): string | false {
  const { sentences = [], forms = [] } = state.answers.at(-1) ?? {};
  const formed = claimsOf(state, sentences).map((claim, index) => ({ ...claim, form: forms[index] }));
  const markdown = setAsMarkdown(formed, ({ id, kind, passages, form }) =>
    isFraming(form) ? "" : passages.length === 0 ? "[own]" : `[${kind === "reasoning" ? "from " : ""}${id}]`,
  );
  return data("draft answer", [markdown]);
}

const describeObjection = (state: State, id: string) => data("objection", [describeClaim(byId(state.claims, id))]);

export const judge: Tasks["judge"] = (state, stances, shown) =>
  writing("judge", state, stances, shown, ["You are the judge. Evidence decides."]);

export const redraft: Tasks["redraft"] = (state, stances, shown) => {
  const objection = state.objection?.claim;
  const brief = objection
    ? [
        draftAsWritten(state),
        describeObjection(state, objection),
        "You are the judge. The objection's evidence holds, so write the answer again and take it in, citing its passages. Change the answer itself only if that evidence overturns it. Write all of it out: what you leave out is lost. A sentence that stays may keep the draft's id as its grounds.",
      ]
    : ["You are the judge. The rulings are final."];
  return writing("redraft", state, stances, shown, brief);
};

export const expert: Tasks["expert"] = (state, stances, shown) => {
  const ruled = rulings(state, true);
  return speech("expert", {
    shared: [record(state, shown)],
    own: ["You are an expert in this field, sitting on the jury.", ruled.rule],
    data: jurorData(state, stances, shown),
    shape: object({ rulings: ruled.field }),
    maxOutputTokens: 100 + ruled.room,
    ...JUROR,
  });
};

export const review: Tasks["review"] = (state, objection, shown) =>
  speech("review", {
    shared: [record(state, shown)],
    own: [
      describeDraft(state),
      describeObjection(state, objection),
      `You are the judge. Work through the objection yourself, give your "reason" in one sentence, and set "accepted" only if it finds a real error in the draft.`,
    ],
    data: taskData(state, shown),
    shape: object({ reason: text(400), accepted: flag }),
    maxOutputTokens: 300,
    ...JUROR,
  });

export const advocate: Tasks["advocate"] = (state, found, _passages, shown) =>
  speech("objection", {
    shared: [withPassages(state, shown, describeDraft(state))],
    own: [
      `You are the devil's advocate, and must object to the draft. Give, as one claim, the strongest honest point against it${shown.length > 0 ? ": state the fact itself, fairly to its source, and not that the draft misses it" : ", naming the error"}.`,
      CLAIM_RULE,
    ],
    data: { ...taskData(state, shown), fresh: found.filter((id) => shown.includes(id)) },
    shape: object(claimFields(shown)),
    maxOutputTokens: 400,
    ...JUROR,
    temperature: 0.7,
  });

function whyFailed(state: State, claim: Claim): string {
  const { id, mark, flaw, passages } = claim;
  if (passages.length === 0) return `${id}: it cites nothing, or has a figure that no passage has.`;
  // The clerk gives no reason where it was code that overruled it.
  const { figures } = figuresOf(state, claim, passages);
  return `${id}: found ${mark}. ${flaw ?? (figures.length > 0 ? `Its passages lack ${figures.join(", ")}.` : "")}`.trim();
}

export const repair: NonNullable<Tasks["repair"]> = (state, failed, shown) => {
  const keys = failed.map(({ id }) => id);
  const mended = object({ id: oneOf(keys, ""), ...claimFields(shown), text: longText(1000) });
  return speech("repair", {
    shared: [record(state, shown)],
    own: [
      describeDraft(state),
      data(
        "sentences that failed their check",
        failed.map((claim) => whyFailed(state, claim)),
      ),
      `You are the judge. Under "repairs", give each of these sentences again, with its "id": cite the passages that do support it, or say only what they support, so that it still fits its place. An empty "text" drops it. To keep one that is general knowledge, marked as unverified, give no entry for it.`,
      CLAIM_RULE,
    ],
    data: { ...taskData(state, shown), items: itemsOf(failed) },
    shape: object({ repairs: optionalList(mended, MOST_SENTENCES) }),
    maxOutputTokens: 200 + 250 * failed.length,
    ...JUROR,
  });
};
