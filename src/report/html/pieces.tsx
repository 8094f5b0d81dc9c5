import type { ComponentChildren } from "preact";
import type { Role } from "../../record/parts.ts";
import { withoutFalseCitations } from "../citations.ts";
import { inert } from "../inert.ts";
import { stanceName } from "../phrases.ts";
import { steadyName } from "../speakers.ts";
import { useScene } from "./scene.ts";

export type Tone = "good" | "warn" | "bad" | "plain";

/** Untrusted text without the characters that hide or reorder it. Its lines stay. */
export function visible(text: string): string {
  return text.trim().split("\n").map(inert).join("\n");
}

/** Text that a model or the user wrote, in the debate's language. */
export function Spoken({ text }: { text: string }) {
  return <bdi lang={useScene().spokenLang}>{withoutFalseCitations(visible(text))}</bdi>;
}

export function Stance({ of }: { of: string | null }) {
  const name = stanceName(of, useScene().labels);
  // Any other label may be a name or code, whose case matters.
  return <Spoken text={name === "yes" ? "Yes" : name === "no" ? "No" : name} />;
}

export function Tag({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`tag ${tone}`}>{children}</span>;
}

/** Three arches, of which `lit` are filled: the emblem, and the measure of confidence. */
export function Arches({ lit = 3 }: { lit?: number }) {
  return (
    <svg class="arches" viewBox="0 0 46 22" aria-hidden="true">
      {[0, 1, 2].map((index) => (
        <path key={index} class={index < lit ? "lit" : undefined} d={`M${1 + index * 16} 21V7a6 6 0 0 1 12 0v14z`} />
      ))}
    </svg>
  );
}

/** The class that gives a seat its colour. */
export function hueOf(seats: { id: string }[], id: string): string {
  return `hue-${seats.findIndex((seat) => seat.id === id) + 1}`;
}

export function Speaker({ id, as }: { id: string; as?: Role | undefined }) {
  const { state, labels } = useScene();
  const seat = state.seats.find((candidate) => candidate.id === id);
  return (
    <span class={`speaker ${hueOf(state.seats, id)}`}>
      <span class="token" aria-hidden="true">
        {seat ? id : "§"}
      </span>
      <span>
        {inert(steadyName(state, id, labels))}
        {as && seat?.votes && <span class="faint"> {labels.role[as]}</span>}
      </span>
    </span>
  );
}

interface SectionProps {
  id: string;
  title: string;
  note?: string | undefined;
  children: ComponentChildren;
}

/** A part of the record, with its heading in the margin. */
export function Section({ id, title, note, children }: SectionProps) {
  return (
    <section class="part" id={id} aria-labelledby={`${id}-title`}>
      <header>
        <h2 id={`${id}-title`}>{title}</h2>
        {note && <p>{note}</p>}
      </header>
      <div>{children}</div>
    </section>
  );
}

/** Names and values. A row with no value is left out. */
export function Fields({ rows }: { rows: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="fields">
      {rows
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
