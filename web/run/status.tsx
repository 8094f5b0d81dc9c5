import { useEffect, useState } from "preact/hooks";
import { claimsIn } from "../../src/protocols/check/result.ts";
import type { State } from "../../src/record/state.ts";
import { describeSilence, formatUsage } from "../../src/report/format.ts";
import { Arches } from "../../src/report/html/pieces.tsx";
import type { Scene as AnyScene } from "../../src/report/scene.ts";
import { api } from "../api.ts";
import { Problem } from "../problem.tsx";
import type { Texts } from "../texts/english.ts";
import { useTexts } from "../texts.ts";
import { useAction } from "../work.ts";

type Scene = AnyScene & { state: State };

function phaseOfCheck({ state: { check }, events }: Scene, names: Texts["run"]["phase"]): string {
  const pieces = events.findLast((event) => event.type === "piece-read")?.pieces;
  if (check.pieces.length !== pieces) return names.finding;
  const [judged, found] = [Object.keys(check.findings).length, claimsIn(check).length];
  return judged < found ? names.judging(judged, found) : names.contested;
}

function phaseOf(scene: Scene, names: Texts["run"]["phase"]): string {
  const { state, events, profile } = scene;
  if (state.setup.check) return phaseOfCheck(scene, names);
  const last = (type: string) => events.findLastIndex((event) => event.type === type);
  if (state.seats.length === 0) return names.queued;
  if (!profile.searches) return !state.blind ? names.drafting : last("critiqued") < 0 ? names.critique : names.revising;
  if (state.jury) return state.answers.length > 0 ? names.objection : names.jury;
  if (state.round > 0) return names[last("attacked") > last("round-opened") ? "defence" : "attack"](state.round);
  if (last("grounded") >= 0) return names.drafting;
  return state.parse ? names.searching : names.parsing;
}

/** Tells of a verdict that arrives while the reader is further down, until they have seen it. */
function useUnseenVerdict({ live, verdict }: Scene): boolean {
  const [isAwaited, setAwaited] = useState(false);
  const hasVerdict = verdict !== null;
  useEffect(() => {
    if (live) setAwaited(true);
    const shown = hasVerdict && document.getElementById("verdict");
    if (!shown) return;
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setAwaited(false));
    observer.observe(shown);
    return () => observer.disconnect();
  }, [live, hasVerdict]);
  return isAwaited && hasVerdict;
}

/** Outside the status that is read aloud, which a clock would never let rest. */
function Silence({ scene: { state, labels } }: { scene: Scene }) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(clock);
  }, []);
  return <span class="caveat">{describeSilence(state, labels).join(" · ")}</span>;
}

export function StatusBar({ scene, isOffline }: { scene: Scene; isOffline: boolean }) {
  const texts = useTexts().texts.run;
  const { busy, error, act } = useAction();
  const isUnseen = useUnseenVerdict(scene);
  const { state, labels, words, live, verdict } = scene;
  const phase = isOffline ? texts.phase.offline : phaseOf(scene, texts.phase);
  const stop = state.failure ? words.failed : words.interrupted;
  const ending = state.status === "finished" ? (verdict ? texts.verdictIn : texts.checkDone) : stop;
  // The bar stays in the page when out of sight, so that a screen reader hears of the ending too.
  return (
    <div class={`screen-only ${live || isUnseen ? "status-bar" : "unseen"}`}>
      {live && <Arches />}
      <p role="status">{live ? phase : ending}</p>
      {live && state.silent.length > 0 && <Silence scene={scene} />}
      {live && <span class="usage">{formatUsage(state.usage, labels)}</span>}
      {live && (
        <button type="button" class="button" aria-disabled={busy} onClick={() => act(() => api.cancel(state.setup.id))}>
          {texts.cancel}
        </button>
      )}
      {isUnseen && (
        <a class="button primary" href="#verdict">
          {texts.readVerdict}
        </a>
      )}
      {live && <Problem error={error} />}
    </div>
  );
}
