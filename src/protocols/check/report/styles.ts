/** The claims of a check, and its annotated document. */
export const CHECK = `
.check-tally { display: flex; flex-wrap: wrap; gap: 0.5rem; }
.check-tally .tag { font-size: 0.9rem; }
.check-claim { display: grid; gap: 0.6rem; break-inside: avoid; }
.check-claim + .check-claim { margin-top: 1.4rem; padding-top: 1.4rem; border-top: 1px solid var(--rule); }
.check-claim:target > p:first-child, .check-text .tag:target { outline: 2px solid var(--accent); outline-offset: 3px; }
.check-quote { padding: 0.6rem 0.9rem; border-radius: 4px; background: var(--wash); font-size: 0.95em; }
.check-quote figcaption { margin-top: 0.3rem; }
.check-quote strong { color: var(--tone); }
.check-text { line-height: 1.75; }
.check-text mark { color: inherit; background: color-mix(in srgb, var(--tone) 14%, transparent); }
.check-text mark.good { background: none; }
.check-text .tag { margin-left: 0.35em; text-decoration: none; }
`;
