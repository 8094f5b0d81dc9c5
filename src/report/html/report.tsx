import type { ComponentChildren } from "preact";
import { type Card, fields, type View } from "../document.ts";
import { inert } from "../inert.ts";
import { wordsFor } from "../labels/words.ts";
import { Blocks } from "./blocks.tsx";
import { Line, SpokenLang, useWhenOpened, visible } from "./pieces.tsx";

const LONG_QUESTION = 140;

interface Props {
  view: View;
  live?: boolean;
  /** Controls under the question. */
  actions?: ComponentChildren;
  /** Sections to end with. */
  children?: ComponentChildren;
}

function Popover({ card: { id, title, head, blocks }, close }: { card: Card; close: string }) {
  const [isFilled, fill] = useWhenOpened();
  const closes = { type: "button", popovertarget: id, popovertargetaction: "hide" } as const;
  return (
    <div class="card" id={id} popover="auto" role="dialog" aria-label={inert(title)} onBeforeToggle={fill}>
      {isFilled && (
        <>
          <button {...closes} class="outside" tabindex={-1} aria-label={close} />
          <div class="card-body">
            <div class="card-head">
              <Line text={head} />
              <button {...closes}>{close}</button>
            </div>
            <Blocks of={blocks()} />
          </div>
        </>
      )}
    </div>
  );
}

/** A view as part of a page. Its verdict is followed by links to the sections. */
export function Report({ view, live, actions, children }: Props) {
  const { title, about, blocks, cards, spokenLang } = view;
  const words = wordsFor(view.lang);
  const below = blocks.findIndex((block) => block.type === "section" && block.id === "verdict") + 1;
  const links = blocks.slice(below).filter((block) => block.type === "section");
  return (
    <SpokenLang.Provider value={spokenLang}>
      <article class={live ? "report live" : "report"}>
        <header class="question">
          <h1 class={title.text.length > LONG_QUESTION ? "long" : undefined}>
            <bdi lang={spokenLang}>{visible(title.text)}</bdi>
          </h1>
          <Blocks of={fields(...about)} />
          {actions}
        </header>
        <Blocks of={blocks.slice(0, below)} />
        {below > 0 && (
          <nav class="contents screen-only" aria-label={words.contents}>
            {links.map(({ id, title }) => (
              <a key={id} href={`#${id}`}>
                {title}
              </a>
            ))}
          </nav>
        )}
        <Blocks of={blocks.slice(below)} />
        {children}
        {cards.map((card) => (
          <Popover key={card.id} card={card} close={words.close} />
        ))}
      </article>
    </SpokenLang.Provider>
  );
}
