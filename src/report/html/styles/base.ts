/** Colours, type, and the pieces that every view uses. */
export const BASE = `
:root {
  color-scheme: light dark;
  --paper: light-dark(#f7f3ea, #171512);
  --sheet: light-dark(#fffdf8, #201d19);
  --wash: light-dark(#efe9dc, #27231e);
  --rule: light-dark(#ddd4c2, #3a342c);
  --edge: light-dark(#8d8371, #7d7363);
  --ink: light-dark(#231f1a, #ece5d8);
  --faint: light-dark(#665e51, #aca291);
  --accent: light-dark(#9c3420, #ec9a7f);
  --good: light-dark(#2c6540, #8fc9a0);
  --warn: light-dark(#825400, #e2b866);
  --bad: light-dark(#a52c2c, #f19a94);
  --serif: "Newsreader Variable", "Iowan Old Style", Charter, Georgia, "Liberation Serif", "Noto Serif KR",
    "Noto Serif CJK KR", "Apple SD Gothic Neo", "Malgun Gothic", serif;
  --sans: "Public Sans Variable", -apple-system, "Segoe UI", "Helvetica Neue", Roboto, "Liberation Sans",
    "Apple SD Gothic Neo", "Noto Sans CJK KR", "Malgun Gothic", sans-serif;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
  --small: 400 0.86rem/1.55 var(--sans);
  --gutter: clamp(1rem, 4vw, 2.5rem);
}
:root[data-theme="light"] { color-scheme: light; }
:root[data-theme="dark"] { color-scheme: dark; }
.hue-0 { --hue: var(--faint); }
.hue-1 { --hue: light-dark(#27608f, #8dbbe4); }
.hue-2 { --hue: light-dark(#a8481f, #eda27c); }
.hue-3 { --hue: light-dark(#566b1c, #b6c97a); }
.hue-4 { --hue: light-dark(#7a4489, #cfa6dc); }
.hue-5 { --hue: light-dark(#186c6a, #7ccbc6); }
.hue-6 { --hue: light-dark(#9b3560, #eb9dbd); }
.hue-7 { --hue: light-dark(#7a5c10, #dcc070); }
.good { --tone: var(--good); }
.warn { --tone: var(--warn); }
.bad { --tone: var(--bad); }
.plain, .faint { --tone: var(--faint); }
.toned { color: var(--tone); }
.toned.strong { color: inherit; font-weight: 600; }

*, ::before, ::after { box-sizing: border-box; }
:where(h1, h2, h3, p, ul, ol, dl, dd, figure, blockquote, pre) { margin: 0; padding: 0; }
:where(ul, ol) { list-style: none; }
html { scroll-padding-block: 1.5rem 6rem; -webkit-text-size-adjust: 100%; }
body {
  max-width: 68rem; margin: 0 auto; padding: 0 var(--gutter);
  background: var(--paper); color: var(--ink); font: 1.125rem/1.5 var(--serif); overflow-wrap: anywhere;
}
:lang(ko) { word-break: keep-all; }
body:lang(ko), bdi:lang(ko) { line-height: 1.65; }
body:lang(ko) { font-size: 1.03rem; }
bdi { white-space: pre-line; }
strong { font-weight: 600; }
a { color: inherit; text-decoration-color: var(--edge); text-underline-offset: 0.2em; }
a:hover { color: var(--accent); text-decoration-color: currentColor; }
button { font: inherit; color: inherit; cursor: pointer; }
code, pre { font: 0.8rem/1.6 var(--mono); }
pre { white-space: pre-wrap; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
section:focus-visible { outline: 0; }
.small { font: var(--small); }
.faint { color: var(--faint); }
.label { font: 600 0.7rem/1.6 var(--sans); letter-spacing: 0.09em; text-transform: uppercase; color: var(--faint); }
.label:lang(ko) { font-size: 0.78rem; letter-spacing: 0; }

.masthead { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1rem; padding: 1.4rem 0; }
.wordmark {
  display: inline-flex; align-items: baseline; gap: 0.55rem; margin-right: auto;
  font: 500 1.3rem/1.2 var(--serif); text-decoration: none;
}
.wordmark .arches { color: var(--accent); }
.arches { height: 0.74em; flex: none; fill: none; stroke: currentColor; stroke-width: 1.3; }
.arches .lit { fill: currentColor; }
.colophon { padding: 1.5rem 0 3rem; border-top: 1px solid var(--rule); font: var(--small); color: var(--faint); }

.tag {
  padding: 0.1em 0.5em; border-radius: 3px; font: 500 0.72rem/1.4 var(--sans); display: inline-block;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 9%, var(--sheet)); vertical-align: 0.1em;
}
.notice {
  display: grid; gap: 0.4rem; margin-bottom: 1.25rem; padding: 0.8rem 1.1rem; border-radius: 4px; font: var(--small);
  border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--paper));
  background: color-mix(in srgb, var(--tone) 7%, var(--sheet));
}
.notice.warn { background: light-dark(#fbf1d8, #2b2517); }
.notice h2 { font: 500 1.5rem/1.3 var(--serif); }
.notice.stopped { padding: 1.4rem 1.6rem; margin-bottom: 2rem; }

.part {
  display: grid; grid-template-columns: 10.5rem minmax(0, 1fr); gap: 1rem 2rem;
  padding: 2rem 0 2.25rem; border-top: 1px solid var(--rule);
}
.part > header h2 { font: 500 1.3rem/1.25 var(--serif); }
.part > header p { margin-top: 0.35rem; font: var(--small); color: var(--faint); }
.part > div > * + * { margin-top: 1rem; }
.part > div > details + details { margin-top: 0; }

summary { padding: 0.25rem 0 0.25rem 1.1rem; font: var(--small); color: var(--faint); cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before {
  content: ""; display: inline-block; width: 0.4rem; height: 0.4rem; margin: 0 0.65rem 0.08rem -1.05rem;
  border: solid currentColor; border-width: 0 1.5px 1.5px 0; rotate: -45deg;
}
[open] > summary::before { rotate: 45deg; }
summary:hover { color: var(--ink); }
details > :not(summary) { margin: 0.5rem 0 1rem 1.1rem; }
table { width: calc(100% - 1.1rem); border-collapse: collapse; font: var(--small); text-align: left; }
th, td { padding: 0.4rem 0.6rem 0.4rem 0; border-bottom: 1px solid var(--rule); font-weight: 400; vertical-align: top; }
th, td { overflow-wrap: break-word; }
td code { overflow-wrap: anywhere; }
td .tag { white-space: nowrap; }
thead th { color: var(--faint); }
.fields { display: grid; gap: 0.4rem; font: var(--small); }
.fields > div { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 1rem; }
.fields dt { color: var(--faint); }
.fields > .notice { margin-bottom: 1.25rem; }

@media screen and (max-width: 50rem) {
  .part { grid-template-columns: minmax(0, 1fr); padding: 1.5rem 0 1.75rem; }
  .fields > div { grid-template-columns: 6.5rem minmax(0, 1fr); }
  table, tbody, tr, td { display: block; }
  thead { display: none; }
  tr { padding: 0.5rem 0; border-bottom: 1px solid var(--rule); }
  td { padding: 0.1rem 0; border: 0; }
  .prose td:first-child { font-weight: 600; }
  td + td { display: flex; flex-wrap: wrap; gap: 0 0.6rem; }
  td + td::before { content: attr(data-label); color: var(--faint); }
  td > p { min-width: 0; }
}
`;
