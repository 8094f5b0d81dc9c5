/** The verdict, and the debate behind it. */
export const RECORD = `
.question { display: grid; gap: 0.6rem; padding: clamp(1rem, 4vw, 2.5rem) 0 1.75rem; }
h1 { font: 400 clamp(1.8rem, 4.6vw, 2.9rem)/1.12 var(--serif); letter-spacing: -0.015em; text-wrap: pretty; }
h1 bdi { white-space: pre-wrap; }
h1.long { max-width: 50rem; font-size: 1.45rem; line-height: 1.35; letter-spacing: 0; }
h1 bdi:lang(ko) { font-size: 0.85em; line-height: 1.3; }

.question .fields { display: flex; flex-wrap: wrap; gap: 0 1.4rem; color: var(--faint); }
.question .fields > div { display: flex; gap: 0.45rem; }
.question dt { flex: none; font-weight: 600; }

.verdict { --pad: clamp(1.1rem, 3vw, 2rem); border: 1px solid var(--rule); border-radius: 6px; background: var(--sheet); }
.verdict > header { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.verdict .fields { gap: 0; }
.verdict :is(.legend, .fields > div) { padding: 0.6rem var(--pad); border-top: 1px solid var(--rule); }
.verdict dt { font-weight: 600; }
.verdict .answer { padding: var(--pad); font-size: 1.28rem; line-height: 1.45; }
.answer > * { max-width: 54rem; }
.answer > * + * { margin-top: 0.7rem; }
:is(.answer, .prose) blockquote { padding-left: 1rem; border-left: 2px solid var(--rule); font-size: 0.88em; }
.headline { font: 500 clamp(1.7rem, 4vw, 2.4rem)/1.15 var(--serif); letter-spacing: -0.01em; }
.headline .toned.strong { font-weight: inherit; }
.caveat { font: var(--small); color: var(--warn); }
.legend { font: var(--small); }
.level { display: inline-flex; align-items: baseline; gap: 0.4em; color: var(--tone); }
.verdict .fields > .confidence { align-items: baseline; background: color-mix(in srgb, var(--wash) 45%, var(--sheet)); }
.confidence :is(.level, .unchecked) { font: 500 1.5rem/1.3 var(--serif); }
.confidence .unchecked { color: var(--warn); }
.confidence .level.plain { font-size: 1.1rem; }
.why p { padding-left: 1.1rem; text-indent: -1.1rem; }
.why p::before { content: "+" / ""; display: inline-block; width: 1.1rem; text-indent: 0; font-weight: 700; color: var(--good); }
.why.against p::before { content: "−" / ""; color: var(--bad); }
.ticked { padding: 0.08em 0.25em; border-radius: 3px; font-size: 0.76em; background: var(--wash); }
:is(.fields, table, .small) .ticked { font-size: 0.92em; }
.prose h3 { font: 600 1.15rem/1.3 var(--serif); }
.part.prose > div > * + h3 { margin-top: 1.7rem; }
.items > li { position: relative; padding-left: 1.7rem; }
.items > li + li { margin-top: 0.5rem; }
.items > li:not([data-marker])::before { content: "•"; position: absolute; left: 0.3rem; color: var(--accent); }
.fix { font-size: 0.92em; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr)); gap: 1.5rem 2rem; }
.side { font-size: 0.92em; }
.side h3 { margin-bottom: 0.7rem; padding-bottom: 0.35rem; border-bottom: 2px solid var(--good); font: 600 0.86rem/1.5 var(--sans); }
.side.against h3 { border-color: var(--bad); }
.side .stack > li + li, .side .stack + p { margin-top: 0.9rem; }
.side .stack > li > * + * { margin-top: 0; }
#facts li + li { margin-top: 0.4rem; }
.around { font-size: 0.88em; color: var(--faint); }
.cited { margin: 0.4rem 0; padding-left: 0.7rem; border-left: 3px solid var(--accent); }
.contents { display: flex; flex-wrap: wrap; gap: 0 1.4rem; padding: 1.1rem 0 2rem; font: var(--small); color: var(--faint); }
.contents a { padding: 0.3rem 0; text-decoration: none; }

.speaker { display: inline-flex; align-items: baseline; gap: 0.45rem; font: var(--small); color: var(--ink); }
.token {
  flex: none; width: 1.15rem; padding-top: 0.15rem; border-radius: 0.6rem 0.6rem 1px 1px;
  background: var(--hue); color: var(--sheet); font: 700 0.68rem/1.15rem var(--sans); text-align: center;
}
.points > li + li { margin-top: 0.7rem; }
.stack > li + li { margin-top: 1.4rem; }
.stack > li > * + * { margin-top: 0.4rem; }
[data-marker] { position: relative; padding-left: 2.2rem; }
[data-marker]::before { content: attr(data-marker); position: absolute; top: 0.2rem; left: 0; font: var(--small); color: var(--accent); }

.tied { white-space: nowrap; }
.tied::before { content: "\\2060"; }
.cite {
  min-width: 1.2rem; padding: 0 0.25rem; border: 0; border-radius: 3px; text-align: center; white-space: nowrap;
  font: 600 0.7rem/1.2rem var(--sans); color: var(--accent);
  background: color-mix(in srgb, var(--accent) 11%, var(--sheet));
}
.cite { position: relative; margin-left: 0.25rem; vertical-align: 0.2em; }
.cite::after { content: ""; position: absolute; inset: -0.4rem -0.125rem; }
.cite:hover { background: var(--accent); color: var(--sheet); }
.card {
  width: min(30rem, 100vw - 2rem); max-height: 70vh; padding: 0;
  border: 1px solid var(--edge); border-radius: 6px; background: var(--sheet); color: inherit;
  box-shadow: 0 1rem 2.5rem -0.75rem #0006;
}
@supports (position-area: bottom) {
  .card {
    inset: auto; margin: 0.5rem; max-height: calc(100% - 1rem);
    position-area: bottom span-all; position-try: most-height flip-block;
  }
}
.card-body { padding: 1rem 1.25rem 1.2rem; }
/* A tap that dismisses a card would go on to whatever lies beneath, so on a phone it lands on this. */
.outside { display: none; position: fixed; inset: 0; z-index: -1; width: 100%; height: 100%; border: 0; background: none; }
@media (pointer: coarse), (max-width: 50rem) { .outside { display: block; } }
.card-head { display: flex; align-items: center; gap: 0.6rem; margin-bottom: 0.7rem; font: var(--small); color: var(--faint); }
.card-head button { margin-left: auto; padding: 0.25rem 0; border: 0; background: none; text-decoration: underline; white-space: nowrap; }
.cited-for { margin-top: 0.8rem; padding-top: 0.7rem; border-top: 1px solid var(--rule); font: var(--small); }
.origin { margin-bottom: 0.2rem; font: var(--small); color: var(--faint); }
.code { padding: 0.5rem 0; border-radius: 4px; background: var(--wash); }
.code span { display: block; padding: 0 0.8rem; }
.code .added { background: color-mix(in srgb, var(--good) 16%, transparent); }
.code .removed { background: color-mix(in srgb, var(--bad) 16%, transparent); }

.chart { display: block; }
.chart .lane { fill: var(--wash); }
.chart .axis { font: 0.75rem var(--sans); fill: var(--faint); text-anchor: middle; }
.chart .lane-name { font: 500 1.05rem var(--serif); fill: var(--ink); stroke: var(--wash); stroke-width: 5; paint-order: stroke; }
.chart .course { fill: none; stroke: var(--hue); stroke-width: 2; vector-effect: non-scaling-stroke; }
.chart .stop circle { fill: var(--hue); stroke: var(--wash); stroke-width: 2; }
.chart .stop text { font: 700 0.66rem var(--sans); fill: var(--sheet); text-anchor: middle; dominant-baseline: central; }
.move { padding-left: 0.9rem; border-left: 2px solid var(--hue); }
.move + .move { margin-top: 0.8rem; }

.gates { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr)); gap: 0.9rem; }
.gates.paired { grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); }
.gate {
  display: flex; flex-direction: column; gap: 0.55rem; padding: 1.4rem 1.1rem 1.1rem; font-size: 0.92em;
  border: 1px solid color-mix(in srgb, var(--hue) 45%, var(--paper)); border-radius: 50% 50% 4px 4px / 6rem 6rem 4px 4px;
  background: linear-gradient(color-mix(in srgb, var(--hue) 10%, var(--sheet)), var(--sheet) 7rem);
}
.holder > .speaker { display: flex; flex-direction: column; align-items: center; gap: 0.3rem; padding: 0 0.75rem; text-align: center; }
.gate .stance { font: 500 1.5rem/1.2 var(--serif); text-align: center; }
.gate.sealed { min-height: 13rem; text-align: center; }
.gate.sealed::after {
  content: ""; flex: 1; margin: 0.4rem -1.1rem -1.1rem; border-top: 1px solid var(--rule);
  background: repeating-linear-gradient(90deg, transparent 0 1.1rem, var(--rule) 0 calc(1.1rem + 2px)) center;
}
.grounds { flex: 1; }
.grounds > li { padding: 0.55rem 0; border-top: 1px solid var(--rule); }

.exchange { border: 1px solid var(--rule); border-radius: 6px; background: var(--sheet); }
.exchange:target { border-color: var(--accent); }
.exchange > .aim { padding: 0.7rem 1.2rem; }
.exchange > .fields { grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: 0; margin: 0; }
.exchange > .fields > div { display: block; padding: 0.8rem 1.2rem; border-top: 1px solid var(--rule); }
.exchange dd { font: 1.05rem/1.5 var(--serif); }
.exchange .result { grid-column: 1 / -1; }

@media screen and (max-width: 50rem) {
  .verdict .fields > div { display: block; }
  .verdict .answer { font-size: 1.15rem; }
  .card { position-area: none; position-try: none; inset: auto 0 0; width: 100%; max-height: 70vh; margin: 0; border-radius: 12px 12px 0 0; }
  .card::backdrop { background: #0004; }
}
@media screen and (max-width: 34rem) {
  .gate { border-radius: 50% 50% 4px 4px / 4rem 4rem 4px 4px; }
  .gate.sealed { min-height: 9rem; }
}
`;
