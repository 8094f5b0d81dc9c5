import type { z } from "zod";
import { choice, longText, object, optionalList, optionalText, text, wholeNumber } from "../../../prompts/fields.ts";
import { shared } from "../../../prompts/shape-cache.ts";
import { data, lines, oneLine } from "../../../prompts/text.ts";
import { Shape } from "../../../record/parts.ts";
import type { SeatState, State } from "../../../record/state.ts";
import { stanceFields } from "../../common/ballot.ts";
import { opening, personaOf, reminder, taskData } from "../../common/briefing.ts";
import { MOST_REQUESTS, type Notes, type Tasks } from "../spoken.ts";
import { listBySource } from "./listing.ts";
import { CLAIM_RULE, claimList, FAULT_RULE, faultList, MOST_CLAIMS, speech } from "./wording.ts";

const MOST_UNREAD_SHOWN = 25;
const LONGEST_REPLY = 12_000;
/** A simple question gets less room than this, as does a small budget, and then only the claims are written. */
const LEAST_TOKENS_FOR_REPLY = 4000;

/** It may take about a quarter of the room. */
const wholeReply = (tokens: number) =>
  `First give as "reply" the answer that you would send the asker, in Markdown and with no ids: direct, concrete, easy to act on, and no longer than it needs to be, which is at most ${100 * Math.floor(tokens / 600)} words. If a list will not fit, give its plan and the items that matter most, since your claims will have them all.`;

const REQUESTS = `If you need to read more before you can answer well, give only "requests", at most ${MOST_REQUESTS}, and leave the rest empty. Each is {"action", "target"}: "search" with keywords in the sources' language, "find" with exact text, or "open" with the id of a passage (to read on from it), a source or an unread section. Each gives only so much, and goes on where it stopped if you ask again. If you have enough, give "requests": [] and answer.`;

/** Seats that look for the same things find the same things. */
const LOOKOUTS = [
  "Look hardest for every item, figure and condition where the sources treat the question most directly.",
  "Look hardest for what tells against the obvious answer: false premises, weak evidence, exceptions and hidden harms.",
  "Look hardest for what a quick reader would miss: what other sections and sources add, and what happens in practice.",
];

function unreadSections({ sections }: State): string | false {
  const unread = sections.flatMap(({ read, location, heading, characters }, index) =>
    read ? [] : `[U${index + 1}] ${oneLine(`${location}: ${heading}`)} (${characters} characters)`,
  );
  return data("sections that match, but are not shown whole", unread.slice(0, MOST_UNREAD_SHOWN));
}

function instructions(state: State): string {
  const { parse, setup } = state;
  if (parse?.selfContained)
    return `Answer the question by yourself. Give your steps of working as "claims", each {"passages": [], "text", "kind": "reasoning"}, and "shape": "closed".`;
  return lines(
    `Answer the question by yourself, in full. Give as "claims" all that the asker needs, up to ${MOST_CLAIMS}, and nothing beside the point: what decides it, every item of a list that is asked for (one claim each, with its details), the conditions and exceptions, the evidence that points the other way, and the pitfalls and remedies that an expert would add.`,
    CLAIM_RULE,
    "Where sources give different versions of one and the same fact, make a plain claim of each version, so that they can be tested against each other. Namesakes are different things, so say which one each claim is about.",
    setup.material.length > 0
      ? `${FAULT_RULE} Give each real one under "faults", and not as a claim too. Check what the rest of the code or text does with what was changed.`
      : `"faults" is [].`,
    `"shape" is "closed" if there is one short answer or recommendation. It is "open" for a list, a review, an explanation or a plan, and when several answers all hold.`,
  );
}

const withAnswer = shared(
  <Reply extends { requests: unknown[]; position: string; stance: string }>(shape: z.ZodType<Reply>, mayAsk: boolean) =>
    shape.refine(
      ({ requests, position, stance }) => (mayAsk && requests.length > 0) || position !== "" || stance !== "",
      "it gives no position",
    ),
);

export const draft: Tasks["draft"] = (state: State, seat: SeatState, notes: Notes, shown: string[]) => {
  const stance = stanceFields(state);
  const visible = new Set(shown);
  const facts = state.facts.map(({ passage }) => passage);
  const common = [...state.reading, ...facts].filter((id) => visible.has(id));
  const request = object({ action: choice(["search", "find", "open"], "search"), target: text(200) });
  return speech("draft", {
    shared: [
      opening(
        state,
        shown.filter((id) => !facts.includes(id)),
      ),
      listBySource(state, "sources", common),
      notes.replyTokens >= LEAST_TOKENS_FOR_REPLY && !state.parse?.selfContained
        ? wholeReply(notes.replyTokens)
        : `"reply" is empty.`,
      instructions(state),
      `"position" is your answer in a sentence or two, "counter" the best argument against it, "confidence" 0 to 100, and "search" keywords to look up next.`,
      stance.rule,
    ],
    own: [
      listBySource(
        state,
        "more passages",
        notes.passages.filter((id) => visible.has(id) && !common.includes(id)),
      ),
      data("what you have asked for", notes.asked),
      notes.mayAsk && unreadSections(state),
      notes.mayAsk
        ? REQUESTS
        : `${state.isAllRead ? "The sources are shown whole" : "You can read no more"}, so answer now, with "requests": [].`,
      personaOf(seat),
      !state.parse?.selfContained && LOOKOUTS[state.seats.findIndex(({ id }) => id === seat.id) % LOOKOUTS.length],
      reminder(state),
    ],
    data: { ...taskData(state, shown), mayAsk: notes.mayAsk, asked: notes.asked, shape: state.parse?.shape },
    shape: withAnswer(
      object({
        requests: optionalList(request, MOST_REQUESTS),
        reply: longText(LONGEST_REPLY),
        shape: choice(Shape.options, state.parse?.shape ?? "closed"),
        faults: faultList(shown),
        claims: claimList(shown),
        position: optionalText(600),
        stance: optionalText(60),
        counter: optionalText(400),
        confidence: wholeNumber(100),
        search: optionalText(80),
      }),
      notes.mayAsk,
    ),
    temperature: 0.7,
    maxOutputTokens: notes.replyTokens,
  });
};
