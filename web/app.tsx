import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { isKorean } from "../src/record/notes.ts";
import { Arches } from "../src/report/html/pieces.tsx";
import { Home } from "./home.tsx";
import { useKept } from "./kept.ts";
import { Problem } from "./problem.tsx";
import { RunPage } from "./run/page.tsx";
import { LangContext, textsFor } from "./texts.ts";

const NEXT_THEME = { auto: "dark", dark: "light", light: "auto" } as const;

/** An imported journal can refer to what it does not hold. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <Problem error={error} /> : children;
}

export function App() {
  const [{ lang, theme }, prefer] = useKept("preferences", {
    lang: isKorean(navigator.language) ? "ko" : "en",
    theme: "auto" as keyof typeof NEXT_THEME,
  });
  useLayoutEffect(() => {
    document.documentElement.lang = lang;
    document.documentElement.dataset.theme = theme;
  }, [lang, theme]);
  const texts = textsFor(lang);
  const other = lang === "ko" ? "en" : "ko";
  const id = /^\/runs\/([^/]+)/.exec(location.pathname)?.[1];
  return (
    <LangContext.Provider value={lang}>
      <header class="masthead">
        <a class="wordmark" href="/">
          <Arches />
          Colosseum
        </a>
        <nav class="tools screen-only" aria-label="Colosseum">
          {id && <a href="/">{texts.newQuestion}</a>}
          <a href="/#history">{texts.history.title}</a>
          <button type="button" lang={other} onClick={() => prefer({ lang: other })}>
            {textsFor(other).language}
          </button>
          <button type="button" onClick={() => prefer({ theme: NEXT_THEME[theme] })}>
            {texts.theme[theme]}
          </button>
        </nav>
      </header>
      <main>
        <Guarded>{id ? <RunPage id={id} /> : <Home />}</Guarded>
      </main>
    </LangContext.Provider>
  );
}
