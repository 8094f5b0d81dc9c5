import type { ComponentChildren } from "preact";
import { PROFILES } from "../../src/protocols/registry.ts";
import type { Kind, Offer } from "../api.ts";
import { textsFor, useTexts } from "../texts.ts";
import type { Draft } from "./draft.ts";

interface Props {
  offer: Offer;
  draft: Draft;
  change(fields: Partial<Draft>): void;
}

export function Choice({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <fieldset class="choice">
      <legend class="label">{name}</legend>
      <div>{children}</div>
    </fieldset>
  );
}

export function Protocols({ kinds, draft, change }: Omit<Props, "offer"> & { kinds: Kind[] }) {
  const { labels, wordsOf } = useTexts();
  return (
    <Choice name={labels.field.protocol}>
      {kinds.map((protocol) => (
        <label key={protocol} class="chip">
          <input
            type="radio"
            name="protocol"
            checked={draft.protocol === protocol}
            onChange={() => change({ protocol })}
          />
          {wordsOf(protocol).name}
        </label>
      ))}
      <p class="hint">{wordsOf(draft.protocol).hint}</p>
    </Choice>
  );
}

export function Models({ offer, chosen, change }: Omit<Props, "draft"> & { chosen: string[] }) {
  const { texts, labels } = useTexts();
  const lineups = Object.entries(offer.lineups);
  const toggle = (id: string) => (chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <Choice name={labels.field.models}>
      {offer.models.map(({ id }) => (
        <label key={id} class="chip">
          <input type="checkbox" checked={chosen.includes(id)} onChange={() => change({ models: toggle(id) })} />
          {id}
          {chosen.length > 1 && chosen[0] === id && <span class="faint"> {texts.ask.host}</span>}
        </label>
      ))}
      {lineups.length > 0 && (
        <p class="hint">
          {texts.ask.lineups}:{" "}
          {lineups.map(([name, models]) => (
            <button key={name} type="button" class="link" onClick={() => change({ models })}>
              {name}
            </button>
          ))}
        </p>
      )}
    </Choice>
  );
}

export function SearchChoice({ offer, chosen = "", change }: Omit<Props, "draft"> & { chosen?: string | undefined }) {
  const texts = useTexts().texts.ask;
  const choices = [{ name: "", label: texts.automatic }, ...offer.search, { name: "none", label: texts.noSearch }];
  return (
    <Choice name={texts.search}>
      {choices.map(({ name, label }) => (
        <label key={name} class="chip">
          <input type="radio" name="search" checked={chosen === name} onChange={() => change({ search: name })} />
          {label}
        </label>
      ))}
    </Choice>
  );
}

function binder({ draft, change }: Omit<Props, "offer">) {
  return (field: "rounds" | "stakes" | "lang" | "maxCost" | "maxMinutes") => ({
    value: draft[field],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => change({ [field]: currentTarget.value }),
  });
}

export function BudgetFields({
  usual,
  ...form
}: Omit<Props, "offer"> & { usual: Pick<Offer, "maxCostUsd" | "maxTimeMs"> }) {
  const { ask } = useTexts().texts;
  const bind = binder(form);
  return (
    <>
      <label>
        {ask.maxCost}
        <input type="number" step="any" placeholder={`${usual.maxCostUsd}`} {...bind("maxCost")} />
      </label>
      <label>
        {ask.maxTime}
        <input
          type="number"
          step="any"
          placeholder={usual.maxTimeMs ? `${Math.round(usual.maxTimeMs / 600) / 100}` : ask.noLimit}
          {...bind("maxMinutes")}
        />
      </label>
    </>
  );
}

export function Limits({ offer, draft, change }: Props) {
  const { texts, labels } = useTexts();
  const { ask } = texts;
  const bind = binder({ draft, change });
  const select = (name: string, field: "rounds" | "stakes" | "lang", options: Record<string, string>) => (
    <label>
      {name}
      <select {...bind(field)}>
        <option value="">{ask.automatic}</option>
        {Object.entries(options).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
  const isDebate = PROFILES[draft.protocol].searches;
  return (
    <details>
      <summary>{ask.more}</summary>
      <div class="limits">
        {isDebate && select(labels.field.rounds, "rounds", { 1: "1", 2: "2", 3: "3", 4: "4", 5: "5" })}
        {isDebate && select(ask.stakes, "stakes", labels.stakes)}
        {select(ask.answerIn, "lang", { en: textsFor("en").language, ko: textsFor("ko").language })}
        <BudgetFields usual={offer} draft={draft} change={change} />
      </div>
    </details>
  );
}
