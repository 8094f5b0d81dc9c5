import { PROFILES } from "../../src/protocols/registry.ts";
import type { Setup } from "../../src/record/parts.ts";
import { inert } from "../../src/report/inert.ts";
import type { Offer, RunRequest } from "../api.ts";
import { useTexts } from "../texts.ts";
import { destinationsOf, queriesOf } from "./draft.ts";

interface Props {
  request: RunRequest;
  offer: Offer;
  earlier: Setup | undefined;
}

export function Recipients({ request, offer, earlier }: Props) {
  const texts = useTexts().texts.recipients;
  const places = destinationsOf(request, offer).map((place) => (place === "this machine" ? texts.thisMachine : place));
  const { services, why, ifImported } = queriesOf(request, offer, earlier);
  return (
    <section class="recipients" aria-label={texts.title} aria-live="polite">
      <dl>
        <dt class="label">{texts.text}</dt>
        <dd>{places.join(", ") || texts.nobody}</dd>
        <dt class="label">{texts.queries}</dt>
        <dd>{inert(services.join(", ")) || texts.nobody}</dd>
        {request.protocol === "check" && services.length > 0 && (
          <dd class="caveat">{texts.claims(inert(services.join(", ")))}</dd>
        )}
        {why && <dd class={why === "exposed" ? "caveat" : "small faint"}>{texts.why[why]}</dd>}
        {ifImported && <dd class="small faint">{texts.imported(ifImported.join(", "))}</dd>}
        {PROFILES[request.protocol].searches && offer.sources.length > 0 && (
          <>
            <dt class="label">{texts.sources}</dt>
            <dd class="small">{offer.sources.join(", ")}</dd>
          </>
        )}
      </dl>
    </section>
  );
}
