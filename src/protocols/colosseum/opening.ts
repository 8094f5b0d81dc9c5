import { allInOrder } from "../../checker/chat/ask.ts";
import { failureEvents } from "../../prompts/task.ts";
import { note } from "../../record/notes.ts";
import type { Parse, Setup } from "../../record/parts.ts";
import { byId, hasTrustedDocuments, type State } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { understudies } from "../../referee/seating.ts";
import { voters } from "../../referee/stances.ts";
import { isAbstention, sameLabel } from "../../referee/text/labels.ts";
import { plainText } from "../../referee/text/quotes.ts";
import { admit, lookUp } from "../common/passages.ts";
import { endingStance, failRun, recordDrafts, withoutTypedCitations } from "../common/turns.ts";
import { askInTurn, type Debate, emitAll, warn } from "../debate.ts";
import { openingOption } from "../styles/quoted-answer.ts";
import { styleOf } from "../styles/style.ts";
import { recordFound } from "./found.ts";
import { isOwnQuery, needsTranslation, type Parsed, parseTasks } from "./parser.ts";
import { firstReading } from "./reading.ts";
import { researchAndDraft } from "./research.ts";

/** A question that says so changes with time, whatever the parser thinks. */
const ASKS_ABOUT_NOW =
  /\b(?:now|currently|today|latest|still(?! life)|this (?:year|month|week))\b|현재|지금|아직|최신|올해/i;

const PLAINLY_ENGLISH_OR_KOREAN =
  /\b(?:the|of|are|does|did|can|should|who|what|when|where|which|why|how)\b|^is\b|\p{Script=Hangul}/iu;

const ASKS_YES_OR_NO =
  /^(?:is|are|was|were|do|does|did|has|have|can|could|may|must|will|would|should) (?!you\b|.*\bor\b)[^?]*\?$/i;

/** Options steer every draft, so only those that the question itself offers are kept. */
function closedOptions(setup: Setup, proposed: string[]): string[] {
  const { question } = setup;
  if (/^\W*true or false\b/i.test(question)) return ["true", "false"];
  // A guided parser often misses this, and its debaters then answer "30 days" to "Is it 30 days?".
  if (styleOf({ setup }).guided && ASKS_YES_OR_NO.test(question)) return ["yes", "no"];
  const options = [...new Set(proposed)].filter((option) => !isAbstention(option));
  const isYesOrNo = (option: string) => ["yes", "no"].some((word) => sameLabel(option, word, question));
  const asksOpenly = /^\W*(who|what|when|where|which|why|how)\b/i.test(question);
  const offered = options.every((option) => plainText(question).includes(plainText(option)));
  return options.length >= 2 && (offered || (options.every(isYesOrNo) && !asksOpenly)) ? options : [];
}

function questionLanguage({ lang, question }: Setup, guess: string): string {
  if (lang) return lang;
  if (/\p{Script=Hangul}/u.test(question)) return "ko";
  return /^(?!ko)[a-z]{2,3}(-[a-z]{2,4})?$/i.test(guess) ? guess.toLowerCase() : "en";
}

/** Has the services' answer and its pages waiting for the fact base. Wikipedia needs the parser's keywords. */
export function foreseeFirstSearch(debate: Debate): void {
  const { setup } = debate.state;
  if (!isOwnQuery(setup) || setup.search.length === 0 || setup.search.includes("wikipedia")) return;
  const { question } = setup;
  // In a language that only the parser can name, the search would be made twice.
  if (!setup.lang && !PLAINLY_ENGLISH_OR_KOREAN.test(question)) return;
  const query = { text: question, outward: question, topics: [], lang: questionLanguage(setup, ""), limit: 1 };
  debate.lookAhead((forecast) => forecast.search("facts", query));
}

/** Plain English that asks for a fact, and offers no choice but yes or no. */
const ASKS_FOR_FACT =
  /^\W*true or false\b|^(?:is|are|was|were|do|does|did|has|have|can|may|must|who|what|when|where|which|how m(?:any|uch)) (?!.*\b(?:or|you|should|best)\b)[^?]*\?$/i;

/** A small parser takes a quarter of a debate's time. Over the user's documents, code sees all that it would say of a plain question. */
function parseByCode(setup: Setup): Parse | null {
  const { question, search, material, follows, today } = setup;
  const isPlain = ASKS_FOR_FACT.test(question) && !/\p{sc=Hangul}/u.test(question) && !needsTranslation(setup);
  const staysHere = hasTrustedDocuments(setup) && search.length === 0;
  if (!styleOf({ setup }).guided || !isPlain || !staysHere || material.length > 0 || follows) return null;
  return {
    ...{ type: "factual", stakes: setup.stakes ?? "medium", keywords: [], axis: "" },
    lang: questionLanguage(setup, "en"),
    options: closedOptions(setup, []),
    asOf: ASKS_ABOUT_NOW.test(question) ? today : null,
    selfContained: false,
    aboutMaterial: false,
  };
}

async function askParser(debate: Debate): Promise<Parsed> {
  const { state } = debate;
  const models = understudies(state, null);
  // On this machine, two calls would only wait for each other.
  const inHalves = !styleOf(state).guided && !models.some((model) => debate.traits(model).local);
  const parts = await allInOrder(
    parseTasks(state.setup, inHalves).map((task) => askInTurn(debate, "parse", models, () => task)),
  );
  const failures = new Map(parts.flatMap(({ failures }) => failures).map((failure) => [failure.model, failure]));
  for (const failure of failures.values()) emitAll(debate, failureEvents("parser", failure));
  if (parts.some(({ value }) => !value)) failRun("No model could read the question", state);
  return Object.assign({}, ...parts.map(({ value }) => value));
}

/** Phase 0. Returns the queries for the fact base. */
export async function parseQuestion(debate: Debate): Promise<string[]> {
  const { setup } = debate.state;
  const plain = parseByCode(setup);
  if (plain) {
    debate.emit({ type: "parsed", parse: plain });
    return [setup.question];
  }
  const value = await askParser(debate);

  const thisYear = Number(setup.today.slice(0, 4));
  const namesYear = value.year >= 1000 && value.year < thisYear && setup.question.includes(String(value.year));
  const aboutMaterial = setup.material.length > 0 && value.aboutMaterial === true;
  // "Is this safe to merge?" wants its faults, and not a label.
  const isReview = aboutMaterial && value.shape === "open";
  const parse: Parse = {
    type: value.type,
    stakes: setup.stakes ?? value.stakes,
    keywords: value.keywords,
    axis: value.axis,
    lang: questionLanguage(setup, value.language),
    options: isReview ? [] : closedOptions(setup, value.options),
    asOf:
      !value.changesWithTime && !ASKS_ABOUT_NOW.test(setup.question)
        ? null
        : namesYear
          ? `${value.year}-07-01`
          : setup.today,
    selfContained: value.selfContained && !hasTrustedDocuments(setup) && setup.material.length === 0,
    aboutMaterial,
    ...(value.shape && { shape: value.shape, exhaustive: value.exhaustive }),
    ...(value.translation && needsTranslation(setup) && { translation: value.translation }),
  };
  debate.emit({ type: "parsed", parse });
  const keywords = parse.keywords.join(" ") || setup.question;
  const latest = parse.asOf ? [`${keywords} ${parse.asOf.slice(0, 4)}`] : [];
  // A weak parser answers "yes" and "no" where it was asked for queries.
  const usable = (query: string) => (/\S\s+\S|[^\p{ASCII}]{4}/u.test(query) ? query : "");
  return [
    usable(isOwnQuery(setup) ? "" : (value.searchFor ?? "")) || setup.question,
    usable(value.searchAgainst) || keywords,
    ...latest,
  ];
}

/** Deals passages out to the seats, keeping each source that the fact base lacks in one hand. */
function deal(state: State, passages: string[]): Map<string, string[]> {
  const sourceIdOf = (id: string) => byId(state.passages, id).source;
  const shared = state.facts.map((fact) => sourceIdOf(fact.passage));
  const hands = new Map(voters(state).map((seat): [string, string[]] => [seat.id, []]));
  for (const id of passages) {
    const all = [...hands.values()].sort((a, b) => a.length - b.length);
    const holder = all.find(
      (hand) => !shared.includes(sourceIdOf(id)) && hand.map(sourceIdOf).includes(sourceIdOf(id)),
    );
    (holder ?? all[0])?.push(id);
  }
  return hands;
}

/** Phase 1. Returns each seat's own passages. */
export async function buildFactBase(debate: Debate, queries: string[]): Promise<Map<string, string[]>> {
  const { state } = debate;
  const { question } = state.setup;
  const { facts, ownPassages } = styleOf(state);
  const limit = Math.ceil((facts + ownPassages * voters(state).length) / queries.length);
  // The first search ranks by the question itself, in case the parser's queries miss the point. A small one's often do.
  const lookups = queries.map((outward, index) => ({
    by: null,
    outward,
    limit,
    query: index > 0 ? outward : outward === question || styleOf(state).quotes ? question : `${question} ${outward}`,
  }));
  const all = await lookUp(debate, "facts", [
    ...lookups,
    ...lookups.slice(0, 1).flatMap((first) => firstReading(debate, first)),
  ]);
  const [found, reading] = [all.slice(0, lookups.length), [...new Set(all.slice(lookups.length).flat())]];
  const inherited = admit(debate, state.setup.follows?.excerpts ?? []);
  const factCount = inherited.length + facts;
  const best = Array.from({ length: limit }, (_, rank) => found.flatMap((ids) => ids[rank] ?? []));
  const ranked = [...new Set([...inherited, ...best.flat()])];
  debate.emit({
    type: "grounded",
    facts: ranked.slice(0, factCount).map((passage, index) => ({ id: `F${index + 1}`, passage })),
    ...(reading.length > 0 && { reading }),
  });

  if (canSearch(state) && String(state.setup.search) === "wikipedia") warn(debate, note("wikipedia-only"));
  if (!canSearch(state) && !state.parse?.selfContained && !state.parse?.aboutMaterial) warn(debate, note("no-search"));
  return deal(
    state,
    ranked.slice(factCount).filter((id) => !reading.includes(id)),
  );
}

/** Phase 2. */
export async function draftBlind(debate: Debate, hands: Map<string, string[]>): Promise<void> {
  const { state } = debate;
  const spoken = await researchAndDraft(
    debate,
    voters(state).map((seat) => ({ seat, passages: hands.get(seat.id) ?? [] })),
  );
  const drafts = spoken.map(({ seat, said }) => {
    // A small model may follow "Yes, it is" with the label "no".
    const stance = (styleOf(state).guided && openingOption(state, said.position)) || endingStance(state, seat, said);
    return {
      seat: seat.id,
      stance,
      position: withoutTypedCitations(state, said.position),
      claims: recordFound(debate, seat.id, stance, said),
      ...(said.reply && { reply: withoutTypedCitations(state, said.reply) }),
      ...(said.shape && { shape: said.shape }),
      counter: withoutTypedCitations(state, said.counter ?? ""),
      selfConfidence: said.confidence === undefined || said.confidence < 0 ? null : said.confidence,
      queries: said.search ? [said.search] : [],
    };
  });
  recordDrafts(debate, drafts);
}
