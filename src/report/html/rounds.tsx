import type { Event } from "../../record/events.ts";
import { wordNote } from "../../record/notes.ts";
import type { Conflict, Role } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { citationsOf, evidenceOf } from "../citations.ts";
import { inert } from "../inert.ts";
import { conflictNumber, describeAim, describeClose, describeMove, describeRuling } from "../phrases.ts";
import { steadyName } from "../speakers.ts";
import { ClaimText, Reference } from "./evidence.tsx";
import { Searches } from "./opening.tsx";
import { hueOf, Section, Speaker, Spoken } from "./pieces.tsx";
import { useScene } from "./scene.ts";

type Roles = Map<string, Role>;

/** The state knows only the latest roles, and nothing of a turn that found no fault, so these come from the events. */
function recall(events: Event[], wanted: number): { roles: Roles; satisfied: string[] } {
  let round = 0;
  let roles: Roles = new Map();
  let latest = roles;
  const satisfied: string[] = [];
  for (const event of events) {
    if (event.type === "round-opened") round = event.round;
    if (event.type === "cast") latest = new Map(event.roles.map(({ seat, role }) => [seat, role]));
    if (event.type !== "attacked" || round !== wanted) continue;
    roles = latest;
    if (event.attacks.length === 0) satisfied.push(event.seat);
  }
  return { roles, satisfied };
}

/** A claim above the first passage that it rests on. */
export function Argument({ id }: { id: string }) {
  const { state, citations } = useScene();
  const claim = byId(state.claims, id);
  const [citation] = citationsOf(citations, evidenceOf(claim));
  return (
    <>
      <p>
        <ClaimText id={id} />
      </p>
      {citation && <Reference citation={citation} said={claim.text} />}
    </>
  );
}

function Defence({ conflict: { defender, reply, round }, roles }: { conflict: Conflict; roles?: Roles | undefined }) {
  const { state, labels, words, live } = useScene();
  const isAwaited = live && round === state.round && !state.rounds.some((close) => close.round === round);
  const amended =
    reply?.answer === "concede" &&
    state.votes.findLast((vote) => vote.seat === defender && vote.round === round && vote.position)?.position;
  if (!defender) return <p class="side small faint">{labels.conflict.referred}</p>;
  return (
    <div class={`side ${hueOf(state.seats, defender)}`}>
      <p class="label">
        {labels.field.defence}
        {reply && ` · ${labels.reply[reply.answer]}`}
      </p>
      <Speaker id={defender} as={roles?.get(defender)} />
      {reply?.claim && <Argument id={reply.claim} />}
      {amended && (
        <p>
          <span class="label">{words.nowHolds}</span> <Spoken text={amended} />
        </p>
      )}
      {!reply && <p class="faint">{isAwaited ? words.awaitingReply : labels.conflict.unanswered}</p>}
    </div>
  );
}

export function Exchange({ conflict, roles }: { conflict: Conflict; roles?: Roles }) {
  const { state, labels } = useScene();
  const { id, attacker, claim, struck, ruling, reply } = conflict;
  const number = conflictNumber(state.conflicts, id);
  return (
    <div class="exchange" id={`conflict-${number}`}>
      <h3>
        <span class="label">{labels.conflict.name(number)}</span>{" "}
        <Spoken text={describeAim(conflict, state.claims, labels)} />
      </h3>
      <div class="sides">
        <div class={`side ${hueOf(state.seats, attacker)}`}>
          <p class="label">{labels.field.attack}</p>
          <Speaker id={attacker} as={roles?.get(attacker)} />
          <Argument id={claim} />
        </div>
        {!struck && <Defence conflict={conflict} roles={roles} />}
      </div>
      {(struck || ruling || reply?.answer === "concede") && <p class="result">{describeRuling(conflict, labels)}</p>}
    </div>
  );
}

function Round({ round }: { round: number }) {
  const { state, events, labels, words, lang } = useScene();
  const { roles, satisfied } = recall(events, round);
  const close = state.rounds.find((closed) => closed.round === round);
  const who = (seat: string) => steadyName(state, seat, labels);
  const lines = [
    ...satisfied.map((seat) => labels.progress.noAttack(who(seat))),
    ...state.moves.filter((move) => move.round === round).map((move) => describeMove(move, who(move.seat), labels)),
  ];
  return (
    <Section id={`round-${round}`} title={words.round(round)}>
      <div>
        {state.seats.map(({ id }) => (
          <Searches
            key={id}
            by={id}
            searches={state.searches.filter((search) => search.round === round && search.by === id)}
          />
        ))}
      </div>
      {state.conflicts
        .filter((conflict) => conflict.round === round && conflict.defender !== null)
        .map((conflict) => (
          <Exchange key={conflict.id} conflict={conflict} roles={roles} />
        ))}
      {lines.length > 0 && (
        <ul class="small">
          {lines.map((line, index) => (
            <li key={index}>{inert(line)}</li>
          ))}
        </ul>
      )}
      {close && (
        <p class="small faint">
          <strong>{labels.field.close}</strong>{" "}
          {[
            ...describeClose(close, labels),
            close.roleSwitch && labels.close.switched(wordNote(close.roleSwitch, lang)),
            close.stop && labels.stop[close.stop],
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      )}
    </Section>
  );
}

export function Rounds() {
  const { state } = useScene();
  if (state.setup.protocol === "panel") return null;
  return (
    <>
      {Array.from({ length: state.round }, (_, index) => (
        <Round key={index} round={index + 1} />
      ))}
    </>
  );
}
