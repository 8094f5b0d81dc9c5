import { inert } from "../inert.ts";
import { describeFate, describeRuling } from "../phrases.ts";
import { Searches } from "./opening.tsx";
import { Fields, Section, Speaker, Spoken } from "./pieces.tsx";
import { Argument, Exchange } from "./rounds.tsx";
import { useScene } from "./scene.ts";

export function Rulings() {
  const { state, labels } = useScene();
  if (!state.conflicts.some(({ ruling }) => ruling)) return null;
  return (
    <Section id="rulings" title={labels.section.rulings}>
      {state.conflicts
        .filter(({ defender }) => defender === null)
        .map((conflict) => (
          <Exchange key={conflict.id} conflict={conflict} />
        ))}
      <ol class="rulings">
        {state.conflicts.map((conflict, index) => (
          <li key={conflict.id}>
            <a class="small" href={`#conflict-${index + 1}`}>
              {labels.conflict.name(index + 1)}
            </a>
            <p>
              <strong>{describeRuling(conflict, labels)}</strong> <Spoken text={conflict.ruling?.reason ?? ""} />
            </p>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function Objection() {
  const { state, verdict, labels, words, lang } = useScene();
  const { objection } = state;
  if (!objection) return null;
  return (
    <Section id="objection" title={labels.section.objection} note={words.objectionNote}>
      <Searches searches={state.searches.filter(({ by }) => by === "advocate")} />
      <div class="exchange">
        <div class="side hue-0">
          <Speaker id="advocate" />
          <Argument id={objection.claim} />
        </div>
        <p class="result">{inert(describeFate(objection, lang))}</p>
      </div>
      {verdict?.draftAnswer && <Fields rows={[[labels.field.draft, <Spoken key="" text={verdict.draftAnswer} />]]} />}
    </Section>
  );
}
