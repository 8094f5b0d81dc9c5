import type { Scores } from "../../record/parts.ts";
import { formatDuration, formatUsage } from "../format.ts";
import { inert } from "../inert.ts";
import { describeRetrial } from "../phrases.ts";
import { jurorNames } from "../speakers.ts";
import { Fields, Section } from "./pieces.tsx";
import { useScene } from "./scene.ts";

function ScoreBoard({ scores }: { scores: Scores }) {
  const { labels, words } = useScene();

  return (
    <>
      <dl class="scores">
        {(["final", "accuracy", "evidence", "independence"] as const).map((score) => (
          <div key={score}>
            <dt class="label">{words.score[score]}</dt>
            <dd>
              {Math.round(scores[score])}
              <svg width="100%" height="3" aria-hidden="true">
                <rect width="100%" height="3" />
                <rect class="filled" width={`${scores[score]}%`} height="3" />
              </svg>
            </dd>
          </div>
        ))}
      </dl>
      <p class="small faint">{labels.scoreNote}</p>
    </>
  );
}

export function Details() {
  const { state, labels, words, lang, live } = useScene();
  if (live) return null;
  const { setup, searches, decision, jury } = state;
  const names = labels.field;
  const initial = searches.filter(({ round }) => round === 0).length;
  const listed = (items: string[]) => inert(items.join(", "));
  return (
    <Section id="details" title={decision?.scores ? words.details : labels.section.details}>
      {decision?.scores && <ScoreBoard scores={decision.scores} />}
      <Fields
        rows={[
          [names.usage, formatUsage(state.usage, labels)],
          [names.time, formatDuration(state.elapsedMs, labels)],
          [names.searches, searches.length > 0 && labels.searchSplit(initial, searches.length - initial)],
          [names.retrials, state.retrials.map((retrial) => describeRetrial(retrial, lang)).join("\n")],
          [names.models, listed(setup.models)],
          [names.jury, jury && listed(jurorNames(jury, labels))],
          [names.clerk, state.clerk && inert(state.clerk)],
          [words.textWentTo, listed(setup.recipients.text)],
          [words.queriesWentTo, listed(setup.recipients.queries) || words.nobody],
          [names.run, inert(setup.id)],
        ]}
      />
    </Section>
  );
}
