import { withHeadingsRunIn } from "../../record/headings.ts";
import type { Claim, Mark } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { type Citation, citationsOf, evidenceOf, locationOf } from "../citations.ts";
import { inert, inertCode, linkTo } from "../inert.ts";
import { describeMark, describeSetback, describeSource } from "../phrases.ts";
import { Section, Spoken, Tag, type Tone, visible } from "./pieces.tsx";
import { useScene } from "./scene.ts";

const MARK_TONES: Record<Mark, Tone> = {
  supported: "good",
  partial: "warn",
  unsupported: "bad",
  contradicted: "bad",
  unchecked: "plain",
};

// A mark belongs to one pair of claim and passages, so each pair has a card of its own.
const cardId = (claim: Claim, { number }: Citation) => `cite-${claim.id}-${number}`;

/** A link if the location is on the web, else literal text. */
export function Place({ location }: { location: string }) {
  const address = linkTo(location);
  return address ? (
    <a class="place" href={address} target="_blank" rel="noopener noreferrer">
      {address.replace(/^https:\/\//, "")}
    </a>
  ) : (
    <code class="place">{inert(location)}</code>
  );
}

export function Quotation({ citation: { passage, source } }: { citation: Citation }) {
  if (!passage.lines)
    return <blockquote dir="auto">{visible(withHeadingsRunIn(passage.text, source.title))}</blockquote>;
  const lines = inertCode(passage.text);
  const isDiff = lines.some((line) => line.startsWith("@@ -")) || lines.every((line) => /^(?:[-+ ]|$)/.test(line));
  const kindOf = (line: string) =>
    isDiff && !/^(?:---|\+{3}) /.test(line) ? { "+": "added", "-": "removed" }[line.charAt(0)] : undefined;
  return (
    <pre class="code">
      {lines.map((line, index) => (
        <span key={index} class={kindOf(line)}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

/** A passage, unless it only repeats what was `said`, and where it is from. */
export function Reference({ citation, said }: { citation: Citation; said?: string }) {
  const { title, location } = citation.source;
  return (
    <figure class="reference">
      {citation.passage.text !== said && <Quotation citation={citation} />}
      <figcaption>
        {title !== location && <cite>{inert(title)}</cite>}
        <Place location={locationOf(citation)} />
        <span>{inert(describeSource(citation, useScene().labels))}</span>
      </figcaption>
    </figure>
  );
}

export function References({ citations }: { citations: Citation[] }) {
  return (
    <ol class="references">
      {citations.map((citation) => (
        <li key={citation.passage.id}>
          <span class="number">{citation.number}</span>
          <Reference citation={citation} />
        </li>
      ))}
    </ol>
  );
}

function MarkTag({ claim }: { claim: Claim }) {
  const { labels, words, live } = useScene();
  const isReasoning = claim.kind === "reasoning" && claim.passages.length === 0;
  const isPending = live && !isReasoning && claim.markedBy === null;
  return (
    <Tag tone={isReasoning ? "plain" : MARK_TONES[claim.mark]}>
      {isPending ? words.checking : describeMark(claim, labels)}
    </Tag>
  );
}

/** The numbers after a claim. Each opens its card with no script, so the export has them too. */
export function Cites({ claim }: { claim: Claim }) {
  const { citations, words } = useScene();
  return (
    <>
      {citationsOf(citations, evidenceOf(claim)).map((citation) => (
        <span class="tied" key={citation.passage.id}>
          <button
            type="button"
            class="cite"
            popovertarget={cardId(claim, citation)}
            aria-label={words.citation(citation.number, inert(citation.source.title))}
          >
            {citation.number}
          </button>
        </span>
      ))}
    </>
  );
}

/** A claim with its citations, and how it fared. */
export function ClaimText({ id }: { id: string }) {
  const { state, labels } = useScene();
  const claim = byId(state.claims, id);
  const setback = describeSetback(claim, labels);
  return (
    <span class="claim">
      <Spoken text={claim.text} />
      <Cites claim={claim} /> <MarkTag claim={claim} /> {setback && <Tag tone="warn">{setback}</Tag>}
    </span>
  );
}

function CitationCard({ claim, citation }: { claim: Claim; citation: Citation }) {
  const { words } = useScene();
  const id = cardId(claim, citation);
  return (
    <div
      class="card"
      id={id}
      popover="auto"
      role="dialog"
      aria-label={words.citation(citation.number, inert(citation.source.title))}
    >
      <div class="card-head">
        <span class="number">{citation.number}</span>
        <span>
          {words.markedBy[claim.markedBy ?? "nobody"]} <MarkTag claim={claim} />
        </span>
        <button type="button" popovertarget={id} popovertargetaction="hide">
          {words.close}
        </button>
      </div>
      <Reference citation={citation} />
      <p class="cited-for">
        <span class="label">{words.citedFor}</span> <Spoken text={claim.text} />
      </p>
    </div>
  );
}

export function CitationCards() {
  const { state, citations } = useScene();
  return (
    <>
      {state.claims.flatMap((claim) =>
        citationsOf(citations, evidenceOf(claim)).map((citation) => (
          <CitationCard key={cardId(claim, citation)} claim={claim} citation={citation} />
        )),
      )}
    </>
  );
}

export function Sources() {
  const { citations, labels, words, live } = useScene();
  if (live || citations.size === 0) return null;
  return (
    <Section id="sources" title={labels.field.sources} note={words.sourcesNote}>
      <References citations={[...citations.values()]} />
    </Section>
  );
}
