import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { type Inline, partsOf, type Span, type Style } from "../document.ts";
import { inert, linkTo } from "../inert.ts";

/** The language of what the models and the user wrote. */
export const SpokenLang = createContext("en");

/** The page has a script, so what is shut need not be drawn. An export has none. */
export const IsLazy = createContext(false);

/** Whether to draw something that starts shut, and what to call when it opens. */
export function useWhenOpened(): [boolean, () => void] {
  const [isDrawn, setDrawn] = useState(!useContext(IsLazy));
  return [isDrawn, () => setDrawn(true)];
}

/** Untrusted text without the characters that hide or reorder it. Its lines stay. */
export function visible(text: string): string {
  return text.trim().split("\n").map(inert).join("\n");
}

export function Tag({ tone, children }: { tone: Style; children: ComponentChildren }) {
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

function drawStyled({ text, style }: Span) {
  const address = style === "link" && linkTo(text);
  if (address)
    return (
      <a class="place" href={address} target="_blank" rel="noopener noreferrer">
        {address.replace(/^https:\/\//, "")}
      </a>
    );
  if (style === "ticked") return <code class="ticked">{inert(text.slice(1, -1))}</code>;
  if (style === "link" || style === "code") return <code class="place">{inert(text)}</code>;
  return style === "plain" ? inert(text) : <span class={`toned ${style}`}>{inert(text)}</span>;
}

function draw(span: Span, lang: string) {
  const { text, style, drawn } = span;
  switch (drawn?.as) {
    case undefined:
      return drawStyled(span);
    case "spoken":
      return (
        <bdi lang={lang} class={drawn.look ?? (style === "strong" ? "toned strong" : undefined)}>
          {text.split("\n").map(inert).join("\n")}
        </bdi>
      );
    case "tag":
      if (!drawn.to) return <Tag tone={style}>{inert(drawn.name)}</Tag>;
      return (
        <a id={drawn.id} href={`#${drawn.to}`} class={`tag ${style}`}>
          {inert(drawn.name)}
        </a>
      );
    case "jump":
      return <a href={`#${drawn.to}`}>{inert(text)}</a>;
    case "marked":
      return <mark class={style}>{inert(text)}</mark>;
    case "level":
      return (
        <span class={`level ${style}`}>
          <Arches lit={drawn.lit} />
          {drawn.name}
        </span>
      );
    case "speaker":
      return (
        <span class={`speaker ${drawn.hue}`}>
          <span class="token" aria-hidden="true">
            {drawn.token}
          </span>
          {inert(text)}
        </span>
      );
    case "cite":
      // It opens its card with no script, so the export has them too.
      return (
        <span class="tied">
          <button type="button" class="cite" popovertarget={drawn.card} aria-label={inert(drawn.title)}>
            {drawn.number}
          </button>
        </span>
      );
  }
}

export function Line({ text }: { text: Inline }) {
  const lang = useContext(SpokenLang);
  return <>{partsOf(text).map((span) => draw(span, lang))}</>;
}

interface SectionProps {
  id?: string;
  title: string;
  note?: string;
  look?: string;
  children: ComponentChildren;
}

/** A part of the record, with its heading in the margin. */
export function Section({ id, title, note, look = "part", children }: SectionProps) {
  return (
    <section class={look} id={id} aria-label={title} tabindex={id ? -1 : undefined}>
      <header>
        <h2>{title}</h2>
        {note && <p>{note}</p>}
      </header>
      <div>{children}</div>
    </section>
  );
}
