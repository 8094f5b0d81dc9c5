/** The claims of a check, and its annotated document. */
export const CHECK = `
.check-summary { padding-bottom: 2rem; }
.check-tally .tag { font-size: 0.9rem; }
.stack > li:target > p:first-child, .check-text .tag:target { outline: 2px solid var(--accent); outline-offset: 3px; }
.check-quote { padding: 0.6rem 0.9rem; border-radius: 4px; background: var(--wash); font-size: 0.95em; }
.check-text { line-height: 1.75; }
.check-text mark { color: inherit; background: color-mix(in srgb, var(--tone) 14%, transparent); }
.check-text .tag { text-decoration: none; }
`;
