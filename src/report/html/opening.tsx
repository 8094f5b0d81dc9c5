import type { Draft, Search } from "../../record/parts.ts";
import { sourceOf } from "../../record/state.ts";
import { citationsOf } from "../citations.ts";
import { formatPercent } from "../format.ts";
import { inert } from "../inert.ts";
import { describeFound } from "../phrases.ts";
import { ClaimText, Place, References } from "./evidence.tsx";
import { hueOf, Section, Speaker, Spoken, Stance, Tag } from "./pieces.tsx";
import { useScene } from "./scene.ts";

/** What was looked up, and where it led. */
export function Searches({ searches, by }: { searches: Search[]; by?: string }) {
  const { state, labels } = useScene();
  if (searches.length === 0) return null;
  const found = searches.flatMap(({ passages }) => passages);
  return (
    <details class="searches">
      <summary>
        {by && <Speaker id={by} />}
        <span class="count">
          {labels.amount.searches(searches.length)} · {describeFound(found, state.passages, labels)}
        </span>
      </summary>
      <ul>
        {searches.map(({ query, passages }, index) => (
          <li key={index}>
            <q>{inert(query)}</q>
            {passages.length === 0 && <span class="faint">{labels.amount.found(0, 0)}</span>}
            {[...new Set(passages.map((id) => sourceOf(state, id).location))].map((location) => (
              <Place key={location} location={location} />
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function FactBase() {
  const { state, events, citations, labels, words, live } = useScene();
  const searches = state.searches.filter(({ round }) => round === 0);
  const facts = citationsOf(
    citations,
    state.facts.map(({ passage }) => passage),
  );
  if (searches.length + facts.length === 0) return null;
  return (
    <Section id="facts" title={labels.section.facts} note={words.factsNote}>
      <Searches searches={searches} />
      {facts.length > 0 && (
        <details class="screen-only" open={live && state.drafts.length === 0}>
          <summary>{labels.amount.facts(facts.length)}</summary>
          <References citations={facts} />
        </details>
      )}
      {facts.length === 0 && events.some(({ type }) => type === "grounded") && <p class="faint">{words.noFacts}</p>}
    </Section>
  );
}

function DraftBody({ draft }: { draft: Draft }) {
  const { labels } = useScene();
  return (
    <>
      <p class="stance">
        <Stance of={draft.stance} />
      </p>
      <p>
        <Spoken text={draft.position} />
      </p>
      <ul class="grounds">
        {draft.claims.map((id) => (
          <li key={id}>
            <ClaimText id={id} />
          </li>
        ))}
      </ul>
      {draft.counter && (
        <p class="small faint">
          <strong>{labels.field.counter}</strong> <Spoken text={draft.counter} />
        </p>
      )}
      {draft.selfConfidence !== null && (
        <p class="small faint">
          <strong>{labels.field.selfRated}</strong> {draft.selfConfidence}/100
        </p>
      )}
    </>
  );
}

/** One gate for each debater. They stay shut until every draft is in. */
export function Drafts() {
  const { state, events, labels, words, live } = useScene();
  const isPanel = state.setup.protocol === "panel";
  const { blind } = state;
  const hasBegun = isPanel ? state.seats.length > 0 : events.some(({ type }) => type === "grounded");
  if (!blind && !(live && hasBegun)) return null;
  const seats = state.seats.filter(({ votes }) => votes);
  return (
    <Section id="drafts" title={isPanel ? labels.section.proposals : labels.section.drafts} note={words.draftsNote}>
      <ul class={seats.length === 4 ? "gates paired" : "gates"}>
        {seats.map(({ id }) => {
          const draft = state.drafts.find(({ seat }) => seat === id);
          return (
            <li key={id} class={`gate ${hueOf(state.seats, id)} ${blind ? "" : "sealed"}`}>
              <Speaker id={id} />
              {!blind && <p class="small faint">{words.sealed}</p>}
              {blind && (draft ? <DraftBody draft={draft} /> : <Tag tone="warn">{labels.stance.lost}</Tag>)}
            </li>
          );
        })}
      </ul>
      {blind && (
        <p class="small">
          {labels.progress.provisional}{" "}
          <strong>{blind.leader === null ? labels.progress.noLeader : <Stance of={blind.leader} />}</strong> ·{" "}
          {labels.field.agreement} {formatPercent(blind.agreement)}
        </p>
      )}
    </Section>
  );
}

export function Critiques() {
  const { state, labels } = useScene();
  if (state.critiques.length === 0) return null;
  return (
    <Section id="critique" title={labels.section.critique}>
      <ul class="points">
        {state.critiques.map(({ seat, verdict, flaw }) => (
          <li key={seat}>
            <Speaker id={seat} /> <Tag tone={verdict === "sound" ? "good" : "warn"}>{labels.critique[verdict]}</Tag>
            {flaw && (
              <p>
                <Spoken text={flaw} />
              </p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
