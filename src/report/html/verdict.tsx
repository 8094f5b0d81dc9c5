import { wordNote } from "../../record/notes.ts";
import type { Level } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { citationsOf, evidenceOf, locationOf } from "../citations.ts";
import { formatPercent } from "../format.ts";
import { inert } from "../inert.ts";
import { agreedOnce, describeEnding, drawsOf, stanceName } from "../phrases.ts";
import { Cites, ClaimText, Place, Quotation } from "./evidence.tsx";
import { Arches, Section, Speaker, Spoken, Stance, Tag, type Tone } from "./pieces.tsx";
import { useScene } from "./scene.ts";

export const LEVELS: Record<Level, { lit: number; tone: Tone }> = {
  HIGH: { lit: 3, tone: "good" },
  MEDIUM: { lit: 2, tone: "warn" },
  LOW: { lit: 1, tone: "bad" },
};

interface Props {
  verdict: Verdict;
}

export function Warnings() {
  const { state, labels, lang } = useScene();
  const warnings = [...new Set(state.warnings.map((warning) => wordNote(warning, lang)))];
  if (warnings.length === 0) return null;
  return (
    <ul class="notice warn">
      {warnings.map((warning) => (
        <li key={warning}>
          <strong>{labels.field.warning}</strong> {inert(warning)}
        </li>
      ))}
    </ul>
  );
}

function Headline({ verdict: { outcome, stance, protocol } }: Props) {
  const { labels, words } = useScene();
  const isPanel = protocol === "panel";
  if (outcome === "decided")
    return (
      <>
        <h2 class="label" id="verdict-title">
          {words.verdict} · {isPanel ? words.voted : words.decided}
        </h2>
        {stance && (
          <p class="headline">
            <Stance of={stance} />
          </p>
        )}
      </>
    );
  const { title, note } = words.open[isPanel && outcome === "conditional" ? "tied" : outcome];
  return (
    <>
      <h2 class="label" id="verdict-title">
        {words.verdict}
      </h2>
      <p class="headline">{title}</p>
      <p class="caveat">
        {note} {stance && inert(labels.outcome.leaning(stanceName(stance, labels)))}
      </p>
    </>
  );
}

function Answer({ verdict }: Props) {
  const { state, labels } = useScene();
  const { sentences } = verdict;
  const has = (wanted: string) => sentences.some(({ status }) => status === wanted);
  return (
    <>
      <p class="answer">
        {sentences.length === 0 && <Spoken text={verdict.answer} />}
        {sentences.map(({ text, claim, status }) => (
          <span key={claim} class={status}>
            <Spoken text={text} />
            {status === "verified" && <Cites claim={byId(state.claims, claim)} />}{" "}
            {status === "unverified" && <Tag tone="warn">{labels.mark.unverified}</Tag>}{" "}
          </span>
        ))}
      </p>
      {has("verified") && has("reasoning") && <p class="small faint">{labels.noAnswerSource}</p>}
    </>
  );
}

function Confidence({ verdict }: Props) {
  const { state, labels, words, lang } = useScene();
  const { level, blindAgreement, agreement } = verdict.confidence;
  return (
    <div class="confidence">
      <h3 class="label">{labels.field.confidence}</h3>
      <p class={`level ${LEVELS[level].tone}`}>
        <Arches lit={LEVELS[level].lit} />
        {words.level[level]}
      </p>
      <ul>
        {state.decision?.reasons.map((reason, index) => (
          <li key={index}>{inert(wordNote(reason, lang))}</li>
        ))}
      </ul>
      <dl>
        <dt>{labels.field.agreement}</dt>
        <dd>{labels.agreement(formatPercent(blindAgreement), formatPercent(agreement))}</dd>
        <dt>{labels.field.ended}</dt>
        <dd>{describeEnding(verdict, labels)}</dd>
      </dl>
    </div>
  );
}

export function VerdictPanel({ verdict }: Props) {
  const { labels, words } = useScene();
  const { wrongIf, dissent } = verdict;
  return (
    <section class="verdict" id="verdict" aria-labelledby="verdict-title">
      <div class="ruling-text">
        <Headline verdict={verdict} />
        <Answer verdict={verdict} />
      </div>
      <Confidence verdict={verdict} />
      {(wrongIf || dissent) && (
        <div class="doubts">
          {wrongIf && (
            <div>
              <h3 class="label">{words.wrongIf}</h3>
              <p>
                <Spoken text={wrongIf} />
              </p>
            </div>
          )}
          <div>
            <h3 class="label">{labels.field.dissent}</h3>
            {dissent ? (
              <>
                <p>{dissent.claim ? <ClaimText id={dissent.claim} /> : <Spoken text={dissent.text} />}</p>
                <Speaker id={dissent.speaker} />
              </>
            ) : (
              <p class="faint">{words.noDissent}</p>
            )}
          </div>
        </div>
      )}
    </section>
  );
}

export function Findings({ verdict }: Props) {
  const { state, labels, citations } = useScene();
  if (verdict.findings.length === 0) return null;
  return (
    <Section id="findings" title={labels.section.findings}>
      <ol class="stack">
        {verdict.findings.map((id) => {
          const claim = byId(state.claims, id);
          const material = citationsOf(citations, evidenceOf(claim)).filter(({ source }) => source.kind === "material");
          return (
            <li key={id} class="finding">
              <p>
                <ClaimText id={id} />
              </p>
              {material.map((citation) => (
                <div key={citation.passage.id} class="excerpt">
                  <Place location={citation.passage.lines ?? locationOf(citation)} />
                  <Quotation citation={citation} />
                </div>
              ))}
              <Speaker id={claim.speaker} />
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

export function Unresolved({ verdict }: Props) {
  const { labels } = useScene();
  const draws = drawsOf(verdict, labels);
  if (draws.length === 0) return null;
  return (
    <Section id="unresolved" title={labels.section.unresolved}>
      <ul class="points">
        {draws.map(([reason, drawn]) => (
          <li key={reason}>
            <Spoken text={reason} />{" "}
            <a class="small" href={`#conflict-${drawn[0]}`}>
              {labels.conflict.name(...drawn)}
            </a>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Agreed({ verdict }: Props) {
  const { labels } = useScene();
  if (verdict.agreed.length === 0) return null;
  return (
    <Section id="agreed" title={labels.section.agreed}>
      <ul class="points">
        {agreedOnce(verdict).map((id) => (
          <li key={id}>
            <ClaimText id={id} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
