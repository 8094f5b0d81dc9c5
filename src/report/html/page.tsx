import { createHash } from "node:crypto";
import { renderToString } from "preact-render-to-string";
import type { Entry } from "../../record/events.ts";
import { fold } from "../../record/fold.ts";
import { isKorean } from "../../record/notes.ts";
import { composeReport } from "../compose.ts";
import type { View } from "../document.ts";
import { inert } from "../inert.ts";
import { sceneOfRun } from "../scene.ts";
import { Arches } from "./pieces.tsx";
import { Report } from "./report.tsx";
import { STYLES } from "./styles.ts";

/** The raw prompts, which hold whole documents, stay out. */
export function renderHtml(entries: Entry[]): string {
  return printHtml(composeReport(sceneOfRun(fold(entries), entries)));
}

/** A view as one file that needs no script and loads nothing. */
export function printHtml(view: View): string {
  const styleHash = createHash("sha256").update(STYLES).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang={isKorean(view.lang) ? "ko" : "en"}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <title>{`${inert(view.title.text)} · Colosseum`}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        <header class="masthead">
          <span class="wordmark">
            <Arches />
            Colosseum
          </span>
        </header>
        <main>
          <Report view={view} />
        </main>
        <footer class="colophon">{view.colophon}</footer>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
