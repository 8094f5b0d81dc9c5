import { checkProgress } from "../protocols/check/report/progress.ts";
import { PROFILES } from "../protocols/registry.ts";
import type { Event, EventOf } from "../record/events.ts";
import { withoutHeadings } from "../record/headings.ts";
import { wordNote } from "../record/notes.ts";
import type { Attack } from "../record/parts.ts";
import { byId, languageOf, type State } from "../record/state.ts";
import { type Inline, joined, spansOf, styled } from "./document.ts";
import { describeSilence, formatPercent, formatScores, formatUsage, shorten } from "./format.ts";
import { inert } from "./inert.ts";
import { wordsFor } from "./labels/words.ts";
import { type Labels, labelsFor } from "./labels.ts";
import { paint } from "./paint.ts";
import {
  conflictNumber,
  describeAim,
  describeClose,
  describeEnding,
  describeFate,
  describeFound,
  describeMark,
  describeMove,
  describeRetrial,
  describeRuling,
  stanceName,
} from "./phrases.ts";
import { hasNoStances } from "./scene.ts";
import { jurorNames, speakerName } from "./speakers.ts";

/** Progress is a glance; the report has every text in full. */
const LONGEST_TEXT = 120;

/** A line, after the number of steps that it is indented by. */
type Line = [depth: number, ...text: Inline[]];

interface Scene {
  state: State;
  lang: string;
  labels: Labels;
  who: (id: string) => string;
}

type Teller<Type extends Event["type"]> = (event: EventOf<Type>, scene: Scene) => Line[];

/** The lines for standard error that tell of one event, given the state after it. Most events give none. */
export function progressLines(event: Event, state: State, options: { color: boolean }): string[] {
  const tell = tellers[event.type] as Teller<Event["type"]> | undefined;
  if (!tell) return [];
  const lang = languageOf(state);
  const labels = labelsFor(lang);
  return tell(event, { state, lang, labels, who: (id) => speakerName(state, id, labels) }).map(
    ([depth, ...text]) => "  ".repeat(depth) + paint(spansOf(text), options.color).trimEnd(),
  );
}

/** Calls, tokens and cost so far, for a live last line. */
export function statusLine(state: State): string {
  const labels = labelsFor(languageOf(state));
  return [...describeSilence(state, labels), formatUsage(state.usage, labels)].join(" · ");
}

const tellers: { [Type in Event["type"]]?: Teller<Type> } = {
  "piece-read": (event, { state }) => checkProgress(event, state, clip).map((line) => [0, line]),
  "claim-judged": (event, { state }) => checkProgress(event, state, clip).map((line) => [0, line]),
  resumed: (_, { labels }) => [[0, labels.progress.resumed]],
  silent: ({ model, ms }, { labels }) => [[0, labels.progress.silent(model, ms / 1000)]],
  warned: ({ note }, { labels, lang }) => [[0, styled("warn", `${labels.field.warning}: ${wordNote(note, lang)}`)]],
  seated: ({ seats }, { labels, who }) => {
    const names = seats.map(({ id }) => who(id)).join(", ");
    const model = seats[0]?.model ?? "";
    return [[0, `${labels.field.seats}: `, names.includes(model) ? names : `${model} (${names})`]];
  },

  parsed: ({ parse }, { labels }) => {
    const kind = labels.progress.parsed(labels.type[parse.type], labels.stakes[parse.stakes]);
    return [
      [0, tag(labels.progress.phase(0)), joined([kind, parse.selfContained && labels.progress.selfContained], " · ")],
    ];
  },

  found: ({ search }, { state, labels, who }) => {
    const result = describeFound(search.passages, state.passages, labels);
    const text = `${labels.progress.search(clip(search.query))} → ${result}`;
    if (search.round === 0 && state.drafts.length === 0) return [[0, tag(labels.progress.phase(1)), text]];
    return [[1, styled("faint", search.by ? `${who(search.by)}: ${text}` : text)]];
  },

  grounded: ({ facts }, { state, labels }) => {
    if (state.searches.length === 0 && facts.length === 0) return [];
    return [
      [
        0,
        tag(labels.progress.phase(1)),
        `${labels.amount.searches(state.searches.length)} · ${labels.amount.facts(facts.length)}`,
      ],
      ...facts.map(
        ({ id, passage }): Line => [
          1,
          styled("faint", `${id} ${clip(withoutHeadings(byId(state.passages, passage).text))}`),
        ],
      ),
    ];
  },

  drafted: ({ drafts }, { state, labels, who }) => [
    isVote(state) ? [0, tag(labels.section.proposals)] : [0, tag(labels.progress.phase(2)), labels.section.drafts],
    ...drafts.map(({ seat, stance, shape, claims, position, selfConfidence }): Line => {
      const held = shape === "open" ? labels.amount.findings(claims.length) : clip(stanceName(stance, labels));
      const rated = selfConfidence !== null && styled("faint", labels.progress.selfRated(selfConfidence));
      return [1, `${who(seat)}: `, joined([styled("strong", held), clip(position), rated], " · ")];
    }),
  ],

  surveyed: ({ sections }, { lang }) => {
    const read = sections.filter(({ read }) => read).length;
    return sections.length ? [[1, styled("faint", wordsFor(lang).reading.soFar(read, sections.length))]] : [];
  },

  revealed: ({ tally: { ballots, leader, agreement } }, { state, labels }) => {
    if (hasNoStances(state.drafts, ballots)) return [];
    const answer = leader === null ? labels.progress.noLeader : styled("strong", clip(stanceName(leader, labels)));
    return [[1, `${labels.progress.provisional} `, answer, ` · ${labels.field.agreement} ${formatPercent(agreement)}`]];
  },

  cast: ({ roles, reason }, { labels, lang, who }) => {
    const why = reason && `${labels.progress.recast} (${wordNote(reason, lang)})`;
    if (roles.length === 0) return why ? [[1, why]] : [];
    return [[1, `${why || labels.field.roles}: `, roles.map(({ seat }) => who(seat)).join(", ")]];
  },

  "round-opened": ({ round }, { state, labels }) =>
    isVote(state) ? [] : [[0, styled("strong", labels.progress.roundOpened(round))]],

  attacked: ({ seat, attacks }, scene) =>
    attacks.length === 0
      ? [[1, scene.labels.progress.noAttack(scene.who(seat))]]
      : attacks.flatMap((attack) => attackLines(attack, scene)),

  raised: ({ attacks }, scene) => attacks.flatMap((attack) => attackLines(attack, scene)),

  defended: ({ conflict, reply }, scene) => {
    const { state, labels, who } = scene;
    const { defender } = byId(state.conflicts, conflict);
    const answer = joined([defender && who(defender), labels.reply[reply.answer]], " ");
    const grounds: Line[] = reply.claim ? [[2, "→ ", clip(byId(state.claims, reply.claim).text)]] : [];
    return [[1, conflictLead(conflict, scene), answer], ...grounds];
  },

  checked: ({ marks }, scene) => {
    const { state, labels } = scene;
    const checked = new Set(marks.map(({ claim }) => claim));
    return state.conflicts.flatMap(({ id, struck, claim, reply }) => {
      const sides = [
        ["attack", claim],
        ["defence", reply?.claim],
      ] as const;
      return sides.flatMap(([side, claimId]): Line[] => {
        if (struck || !claimId || !checked.has(claimId)) return [];
        const marked = byId(state.claims, claimId);
        const mark = styled(marked.mark === "supported" ? "good" : "warn", describeMark(marked, labels));
        return [[1, conflictLead(id, scene), `${labels.progress.checked[side]} `, mark]];
      });
    });
  },

  "clerk-tested": ({ model, misses, passed }, { labels: { progress } }) => {
    const result = passed ? progress.clerkPassed(model) : progress.clerkFailed(model);
    return [[1, styled(passed ? "faint" : "warn", `${result} (${progress.misses(misses)})`)]];
  },
  "clerk-lost": ({ model }, { labels }) => [[1, styled("warn", labels.progress.clerkLost(model))]],

  settled: ({ moves }, { labels, who }) =>
    moves.map((move) => [1, styled(move.earned ? "plain" : "warn", describeMove(move, who(move.seat), labels))]),

  critiqued: ({ critiques }, { labels, who }) => [
    [0, tag(labels.section.critique)],
    ...critiques.map(
      ({ seat, verdict, flaw }): Line => [1, `${who(seat)}: `, joined([labels.critique[verdict], clip(flaw)], " · ")],
    ),
  ],

  "round-closed": ({ close }, { state, labels, lang }) => {
    if (isVote(state))
      return [[0, tag(labels.section.tally), `${labels.field.agreement} ${formatPercent(close.tally.agreement)}`]];
    const parts = [
      ...describeClose(close, labels),
      close.roleSwitch ? labels.close.switched(wordNote(close.roleSwitch, lang)) : labels.close.notSwitched,
      close.stop ? labels.stop[close.stop] : labels.close.continuing,
    ];
    return [[0, tag(labels.progress.round(close.round, state.setup.maxRounds)), parts.join(" | ")]];
  },

  retried: ({ retrial }, { lang }) => [[1, describeRetrial(retrial, lang)]],
  impanelled: ({ jury, referred }, scene) => [
    [
      0,
      tag(scene.labels.progress.phase(4)),
      `${scene.labels.field.jury}: ${jurorNames(jury, scene.labels).join(", ")}`,
    ],
    ...referred.flatMap((attack) => attackLines(attack, scene)),
  ],

  ruled: ({ rulings }, scene) =>
    rulings.map(({ conflict }) => [
      1,
      conflictLead(conflict, scene),
      describeRuling(byId(scene.state.conflicts, conflict), scene.labels),
    ]),

  answered: (_, { state, labels: { progress } }) =>
    isVote(state) ? [] : [[1, state.answers.length > 1 ? progress.answerRevised : progress.answerDrafted]],

  objected: ({ objection }, { state, labels, lang }) => [
    [1, `${labels.section.objection}: `, clip(byId(state.claims, objection.claim).text)],
    [2, "→ ", styled(objection.sustained ? "warn" : "plain", clip(describeFate(objection, lang)))],
  ],

  finished: ({ decision }, { state, labels }) => {
    const ending = describeEnding({ ...decision, protocol: state.setup.protocol }, labels);
    const scores: Line[] = decision.scores
      ? [[1, `${labels.field.score} ${formatScores(decision.scores, labels)}`]]
      : [];
    return [...scores, [0, styled("strong", `${labels.field.ended}: ${ending}`)]];
  },
};

function isVote({ setup }: State): boolean {
  return !PROFILES[setup.protocol].searches;
}

function tag(name: string): Inline {
  return [styled("strong", `[${name}]`), " "];
}

function attackLines(attack: Attack, scene: Scene): Line[] {
  const { state, labels, who } = scene;
  const aim = clip(describeAim(attack, state.claims, labels));
  const lead =
    attack.defender === null ? labels.progress.referred(aim) : labels.progress.attacks(who(attack.attacker), aim);
  return [
    [1, conflictLead(attack.id, scene), lead],
    [2, "→ ", clip(byId(state.claims, attack.claim).text)],
    ...(attack.struck ? [[2, styled("warn", labels.conflict.struck)] satisfies Line] : []),
  ];
}

function conflictLead(id: string, { state, labels }: Scene): Inline {
  return styled("faint", `${labels.conflict.name(conflictNumber(state.conflicts, id))} · `);
}

function clip(text: string): string {
  return shorten(inert(text).replace(/\s+/g, " ").trim(), LONGEST_TEXT);
}
