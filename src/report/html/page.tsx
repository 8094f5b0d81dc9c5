import { createHash } from "node:crypto";
import type { ComponentChildren } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Entry } from "../../record/events.ts";
import { fold } from "../../record/fold.ts";
import { isKorean } from "../../record/notes.ts";
import { inert } from "../inert.ts";
import { Arches } from "./pieces.tsx";
import { Report } from "./report.tsx";
import { setScene } from "./scene.ts";
import { STYLES } from "./styles.ts";

/** A run as one file that needs no script and loads nothing. The raw prompts, which hold whole documents, stay out. */
export function renderHtml(entries: Entry[]): string {
  const scene = setScene(fold(entries), entries);
  const about = { lang: scene.lang, title: scene.state.setup.question, colophon: scene.words.colophon };
  return renderPage(about, <Report scene={scene} />);
}

/** The file around a report of any kind. */
export function renderPage(about: { lang: string; title: string; colophon: string }, report: ComponentChildren) {
  const styleHash = createHash("sha256").update(STYLES).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang={isKorean(about.lang) ? "ko" : "en"}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <title>{`${inert(about.title)} · Colosseum`}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        <header class="masthead">
          <span class="wordmark">
            <Arches />
            Colosseum
          </span>
        </header>
        <main>{report}</main>
        <footer class="colophon">{about.colophon}</footer>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
