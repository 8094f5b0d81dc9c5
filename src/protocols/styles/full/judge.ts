import {
  choice,
  entries,
  flag,
  idList,
  likeOneOf,
  list,
  longText,
  object,
  oneOf,
  optionalList,
  optionalText,
  text,
} from "../../../prompts/fields.ts";
import { data, lines } from "../../../prompts/text.ts";
import { type Claim, Form, Winner } from "../../../record/parts.ts";
import { byId, type State } from "../../../record/state.ts";
import { isOpen } from "../../../referee/stances.ts";
import { claimsOf } from "../../../referee/standing.ts";
import { describeClaim, itemsOf, reminder, taskData } from "../../common/briefing.ts";
import { jurorData, mattersOf } from "../../common/conflicts.ts";
import { IT_DEPENDS, type Tasks } from "../spoken.ts";
import { dossier } from "./dossier.ts";
import { withPassages } from "./listing.ts";
import { CLAIM_RULE, claimFields, speech } from "./wording.ts";

const MOST_SENTENCES = 400;
const LONG_LIST = 80;
const JUROR = { temperature: 0.2, forVerdict: true };

export const FORM_RULE = `A "form" is "lead", "paragraph" (starts a new one), "sentence" (runs on), "heading", "item", "step", "columns" then "row" (a table, with " | " between cells) or "code".`;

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

/** What an answer of this kind needs beyond its lead. */
function outline(state: State, claims: Claim[]): string {
  if (claims.some(({ fault }) => fault))
    return "Each fault is printed below your text with its place, severity and fix, so do not go through them again, and keep the rest to a few sentences: how the faults bear on one another, if they do, and which changes are harmless.";
  if (state.parse?.type === "decision")
    return "Lead with the recommendation. Then give what decides it, go through the asker's own figures and symptoms, weigh each option, give the steps to take now and later, and name the missing fact that would change it.";
  return lines(
    "Where evidence has to be weighed, give each piece with its design, size and figures, the strongest first, then what was set aside and why.",
    isOpen(state) && "Code adds, as a list below your text, each checked claim that no sentence covers.",
    claims.length > LONG_LIST &&
      `Do not copy out a long list: place a claim as it stands by giving its id in "covers" with an empty "text".`,
  );
}

const record = (state: State, shown: string[]) => withPassages(state, shown, dossier(state).text);

function writing(name: string, state: State, stances: string[], shown: string[], brief: (string | false)[]) {
  const ruled = rulings(state, name === "judge");
  const { claims } = dossier(state);
  const covers = idList(state.claims.map(({ id }) => id));
  const sentence = object({
    form: choice(Form.options, "sentence"),
    covers,
    ...claimFields(shown),
    text: longText(1000),
  });
  return speech(name, {
    shared: [record(state, shown)],
    own: [
      ...brief,
      ruled.rule,
      `Write the answer as "sentences", for an asker who will act on it and sees nothing else. Open with a lead of one to three sentences that answers directly, and no more firmly than the evidence allows. A simple fact needs little more. Anything weightier gets all that the best expert would tell them, from the claims and from the passages themselves: reasons, figures, exceptions, evidence on the other side, what to do about it, and what the sources leave open. Group it under headings, use a table to compare or to pair the old with the new, and give any command or setting that they must type as code. Quote the source where its words decide the matter. Be terse: say each thing once, and never what its heading has said.`,
      outline(state, claims),
      `Where a dispute stays open, still say which version is likelier, and why. Where sure general knowledge completes what the sources hint at, or tips a dispute, give it in a sentence of its own that says it is general knowledge, as "reasoning" that cites nothing.`,
      `Each sentence is {"form", "covers": the ids of the claims that it states, "passages": the ids of any further passages that it rests on, "text", "kind": "fact" if the passages say it, or "reasoning" for inference and advice, which may cite nothing}. ${FORM_RULE} Every sentence, the lead too, is checked against the passages of what it covers and cites. Its text holds no ids and no Markdown but \`code\`.`,
      stanceRule(state, stances),
      `"wrongIf" says in a sentence what would make the answer wrong. Do not mention the debate, the debaters or any confidence.`,
      reminder(state),
    ],
    data: { ...jurorData(state, stances, shown), claims: itemsOf(claims), shape: isOpen(state) ? "open" : "closed" },
    shape: object({
      rulings: ruled.field,
      stance: likeOneOf(stances),
      sentences: list(sentence, 1, MOST_SENTENCES),
      wrongIf: optionalText(400),
    }),
    maxOutputTokens: Math.min(8000, 1500 + 150 * claims.length) + ruled.room,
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

const describeObjection = (state: State, id: string) => data("objection", [describeClaim(byId(state.claims, id))]);

export const judge: Tasks["judge"] = (state, stances, shown) =>
  writing("judge", state, stances, shown, ["You are the judge. Evidence decides."]);

export const redraft: Tasks["redraft"] = (state, stances, shown) => {
  const objection = state.objection?.claim;
  const brief = objection
    ? [
        describeDraft(state),
        describeObjection(state, objection),
        'You are the judge. The objection\'s evidence holds, so write the answer again and take it in, citing its passages. Change the answer itself only if that evidence overturns it. To keep a cited sentence of the draft as it is, give its id in "covers" with an empty "text".',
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
      `You are the devil's advocate, and must object to the draft. Give, as one claim, the strongest honest point against it${shown.length > 0 ? ": state the fact itself, not that the draft misses it" : ", naming the error"}.`,
      CLAIM_RULE,
    ],
    data: { ...taskData(state, shown), fresh: found.filter((id) => shown.includes(id)) },
    shape: object(claimFields(shown)),
    maxOutputTokens: 400,
    ...JUROR,
    temperature: 0.7,
  });

function whyFailed({ id, mark, flaw, passages }: Claim): string {
  return `${id}: ${passages.length === 0 ? "it cites nothing" : `found ${mark}`}. ${flaw ?? ""}`.trim();
}

export const repair: NonNullable<Tasks["repair"]> = (state, failed, shown) => {
  const keys = failed.map(({ id }) => id);
  const mended = object({ id: oneOf(keys, ""), ...claimFields(shown), text: longText(1000) });
  return speech("repair", {
    shared: [record(state, shown)],
    own: [
      describeDraft(state),
      data("sentences that failed their check", failed.map(whyFailed)),
      `You are the judge. Under "repairs", give each of these sentences again, with its "id": cite the passages that do support it, or say only what they support, so that it still fits its place. An empty "text" drops it. Leave out one that is general knowledge: it stays, marked as unverified.`,
      CLAIM_RULE,
    ],
    data: { ...taskData(state, shown), items: itemsOf(failed) },
    shape: object({ repairs: optionalList(mended, MOST_SENTENCES) }),
    maxOutputTokens: 200 + 250 * failed.length,
    ...JUROR,
  });
};
