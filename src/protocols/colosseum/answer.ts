import { isCode, isFraming } from "../../record/answer-text.ts";
import { note } from "../../record/notes.ts";
import type { Answer, Claim, Form } from "../../record/parts.ts";
import { byId, isStanding, type State } from "../../record/state.ts";
import { findingOf, passagesOf } from "../../referee/findings.ts";
import { survivors } from "../../referee/rulings.ts";
import { isOpen, liveVoters, sameStance } from "../../referee/stances.ts";
import { backingOf, claimsOf } from "../../referee/standing.ts";
import { unstatedNumbers } from "../../referee/text/quotes.ts";
import { spelledOut } from "../common/claims.ts";
import { recordClaim, withoutTypedCitations } from "../common/turns.ts";
import { sentencesIn } from "../common/written.ts";
import { type Debate, warn } from "../debate.ts";
import { withQuotations } from "../styles/quoted-answer.ts";
import type { Judgement, Sentence } from "../styles/spoken.ts";

const MOST_LEAD_PASSAGES = 60;
/** As in a heading "7. Deploy", where it is no figure. */
const ORDINAL = /^\d{1,2}[.)] /;

/** A weak judge gives "P1, P2" where it was asked for a sentence. */
function isOnlyIds(state: State, text: string): boolean {
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => state.passages.some(({ id }) => id === word));
}

function sentencesOf(state: State, stance: string | null, { answer, markdown, sentences = [] }: Judgement): Sentence[] {
  if (answer) return withQuotations(state, stance, answer);
  if (markdown === undefined) return sentences;
  const known = new Set([...state.passages, ...state.claims].map(({ id }) => id));
  return sentencesIn(markdown).map((sentence) => ({
    ...sentence,
    passages: sentence.passages.filter((id) => known.has(id)),
    covers: sentence.covers.filter((id) => known.has(id)),
    ...(state.parse?.selfContained && { kind: "reasoning" }),
  }));
}

function groundsOf(state: State, { covers = [], passages = [] }: Sentence): string[] {
  const covered = claimsOf(state, covers).flatMap((claim) =>
    passagesOf(findingOf(state, claim.id) ?? { claims: [claim] }),
  );
  return [...new Set([...passages, ...covered])];
}

function recordSentence(debate: Debate, stance: string | null, sentence: Sentence & { text: string }): string {
  const { setup, passages, parse } = debate.state;
  // Calling it reasoning must not carry a figure from nowhere past the check.
  const smuggles =
    !parse?.selfContained &&
    !isCode(sentence.form) &&
    !sentence.passages?.length &&
    unstatedNumbers(sentence.text.replace(ORDINAL, ""), [setup.question, ...passages.map(({ text }) => text)]).length >
      0;
  const said = isFraming(sentence.form)
    ? { ...sentence, passages: [], kind: "reasoning" as const, isCode: isCode(sentence.form) }
    : sentence;
  return recordClaim(debate, "judge", stance, smuggles ? { ...said, kind: "fact" } : said);
}

export function recordAnswer(debate: Debate, stance: string | null, author: string | null, drafted: Judgement): void {
  const { state } = debate;
  const spoken = sentencesOf(state, stance, drafted);
  const hasLead = spoken.some(({ form }) => form === "lead");
  const everything = [...new Set(spoken.flatMap((sentence) => groundsOf(state, sentence)))].slice(
    0,
    MOST_LEAD_PASSAGES,
  );
  const citesInLead = spoken.some((sentence) => sentence.form === "lead" && groundsOf(state, sentence).length > 0);
  const placed = new Map<string, Form | undefined>();
  const written = new Set<string>();
  for (const [index, sentence] of spoken.entries()) {
    const form = sentence.form && !hasLead && index === 0 ? "lead" : sentence.form;
    const grounds = groundsOf(state, sentence);
    // An open answer's level speaks for its lead, so one that cites nothing is held to all that the rest does.
    const passages = grounds.length === 0 && form === "lead" && !citesInLead && isOpen(state) ? everything : grounds;
    // A sentence of the draft that is written again still states what it did.
    const covers = claimsOf(state, sentence.covers ?? []).flatMap(({ id, covers }) => covers ?? id);
    const words = { ...sentence, ...spelledOut(state, { ...sentence, passages }), form, covers };
    const key = JSON.stringify([words.text, words.passages]);
    if (words.text === "")
      for (const { id } of claimsOf(state, sentence.covers ?? []).filter(isStanding)) placed.set(id, form);
    else if (!isOnlyIds(state, words.text) && (isFraming(form) || !written.has(key)))
      placed.set(recordSentence(debate, stance, words), form);
    written.add(key);
  }
  if (placed.size === 0) {
    answerFromRecord(debate, stance);
    return;
  }
  const forms = [...placed.values()].filter((form) => form !== undefined);
  const wrongIf = withoutTypedCitations(state, drafted.wrongIf ?? "");
  debate.emit({
    type: "answered",
    answer: { stance, sentences: [...placed.keys()], ...(forms.length > 0 && { forms }), wrongIf, author },
  });
}

/** With no judge to write it, the answer is each stance that stands and the claims that back it, or else the findings. */
export function answerFromRecord(debate: Debate, stance: string | null): void {
  const { state } = debate;
  warn(debate, note("no-judge"));
  const sentences = (stance === null ? survivors(state) : [stance]).flatMap((label) => {
    const position = liveVoters(state).find((seat) => sameStance(state, seat.stance, label))?.position;
    const text = (state.parse?.selfContained && position) || `${label}:`;
    const backing = backingOf(state, label).slice(0, 3);
    return [recordClaim(debate, "judge", label, { text, kind: "reasoning" }), ...backing.map(({ id }) => id)];
  });
  if (stance === null && state.objection?.sustained) sentences.push(state.objection.claim);
  debate.emit({ type: "answered", answer: { stance, sentences, wrongIf: "", author: null } });
}

/** Whether the clerk has yet to see some of it. */
export function isUnread(state: State, answer: Answer | undefined): boolean {
  return claimsOf(state, answer?.sentences ?? []).some(
    ({ mark, passages }) => mark === "unchecked" && passages.length > 0,
  );
}

/** When the answer cannot be finished, its last checked version serves. An objection that it never met follows its lead, and unseats its stance. */
export function fallBack(debate: Debate, stance: string | null): void {
  const { state } = debate;
  const kept = state.answers.findLast((answer) => !isUnread(state, answer));
  if (!kept?.forms) {
    answerFromRecord(debate, stance);
    return;
  }
  const unmet = kept === state.answers[0] && state.objection?.sustained && state.objection.claim;
  const at = kept.forms.lastIndexOf("lead") + 1;
  const answer = unmet && {
    ...kept,
    stance: null,
    author: null,
    sentences: kept.sentences.toSpliced(at, 0, unmet),
    forms: kept.forms.toSpliced(at, 0, "paragraph"),
  };
  debate.emit({ type: "answered", answer: answer || kept });
}

/** The judge's own sentences that their check did not bear out. */
export function failedSentences(state: State): Claim[] {
  return claimsOf(state, state.answers.at(-1)?.sentences ?? []).filter(
    ({ speaker, mark }) => speaker === "judge" && mark !== "supported" && mark !== "unchecked",
  );
}

/** Puts each mended sentence in the place of the one that failed. One that the judge passed over stays as it is. */
export function recordRepairs(debate: Debate, repairs: (Sentence & { id: string })[]): void {
  const { state } = debate;
  const answer = state.answers.at(-1);
  if (!answer) return;
  const mended = answer.sentences.map((id, index) => {
    const [repair, form] = [repairs.find((one) => one.id === id), answer.forms?.[index] ?? "sentence"];
    if (!repair?.text) return { id, form, isDropped: repair !== undefined };
    const { covers } = byId(state.claims, id);
    return {
      id: recordSentence(debate, answer.stance, { ...repair, text: repair.text, form, covers, hasStress: true }),
      form,
      isDropped: false,
    };
  });
  const kept = mended.filter(({ isDropped }) => !isDropped);
  const dropped = mended.filter(({ isDropped }) => isDropped).map(({ id }) => id);
  debate.emit({
    type: "answered",
    answer: { ...answer, sentences: kept.map(({ id }) => id), forms: kept.map(({ form }) => form), dropped },
  });
}
