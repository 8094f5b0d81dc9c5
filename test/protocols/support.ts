import { hashOf } from "../../src/record/hash.ts";
import { scriptedReply } from "../../src/testing/scripted.ts";
import { amend, PAGES, seat } from "../support/debates.ts";

const NAMES = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta"];

export const MIXED = [...PAGES.yes, ...PAGES.no];

/** One script for each stance, the first being the host's. `own` adds replies to single models, by name. */
export const cast = (stances, shared = {}, own = {}) =>
  Object.fromEntries(stances.map((stance, index) => [NAMES[index], seat(stance, { ...shared, ...own[NAMES[index]] })]));

export const AGREED = ["yes", "yes", "yes"];

export const eventsOf = ({ entries }, type) => entries.map(({ event }) => event).filter((event) => event.type === type);
export const callsOf = ({ calls }, role) => calls.filter((call) => call.role === role);
export const codesOf = (notes) => notes.map(({ code }) => code);
export const nameOf = ({ model }) => model.replace("compat:", "");
export const seatOf = ({ state }, name) => state.seats.find((seat) => nameOf(seat) === name && seat.votes);

export const summary = ({ verdict }) => [verdict.outcome, verdict.stance, verdict.confidence.level];

/** Fails the call by giving nothing usable, on both tries. */
export const fail = () => "The model is down.";

export const quote = ({ id, text }) => ({ passages: [id], text, kind: "fact" });
export const hunch = (text) => ({ passages: [], text, kind: "reasoning" });
export const shown = ({ passages }, word) => passages.find(({ text }) => text.includes(word));

export const noPoints = { attack: amend({ points: [] }) };

/** A juror who gives every conflict to one side. */
export const ruling = (winner) =>
  amend(({ usual }) => ({
    rulings: Object.fromEntries(Object.keys(usual.rulings).map((id) => [id, { reason: "So it seems.", winner }])),
  }));

/** A clerk's reply with every mark, or every bearing, set to one word. */
export const always = (word) => (turn) =>
  JSON.parse(JSON.stringify(turn.usual).replace(/"(supported|unsupported|for|against|beside)"/g, `"${word}"`));

const LEAD_IN = /Put another way \([a-z]+\): /g;

/** Rewords every cited claim in a reply, differently in each turn, so that only the clerk can mark it. */
export function reworded(reply, { prompt }) {
  const tag = hashOf(prompt).replace(/\d/g, "").slice(0, 8);
  return JSON.parse(JSON.stringify(reply), (_, value) =>
    value?.passages?.length ? { ...value, text: `Put another way (${tag}): ${value.text}` } : value,
  );
}

/** Speakers who reword what they cite, and a clerk that sees through it. */
export const paraphrasing = {
  ...Object.fromEntries(
    ["draft", "attack", "defence", "judge", "redraft"].map((role) => [role, (turn) => reworded(turn.usual, turn)]),
  ),
  support: ({ data }) =>
    scriptedReply({}, { name: "support", data: JSON.parse(JSON.stringify(data).replace(LEAD_IN, "")) }),
};
