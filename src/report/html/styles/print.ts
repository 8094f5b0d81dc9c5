/** On paper nothing can be clicked, so controls go, and what was folded away is laid open. */
export const PRINT = `
@page { margin: 16mm 15mm; }
@media print {
  :root, :root[data-theme] { color-scheme: light; font-size: 12.5px; --paper: #fff; --sheet: #fff; }
  body { max-width: none; padding: 0; print-color-adjust: exact; }
  .screen-only, .card, summary::before { display: none; }
  details::details-content { content-visibility: visible; }
  summary { padding-left: 0; }
  .masthead { padding-top: 0; }
  .verdict { margin-bottom: 2rem; }
  .part { grid-template-columns: 8rem minmax(0, 1fr); gap: 1.5rem; }
  .exchange, .gate, .chart, .reference, .scores, .doubts, .move, .finding, #stances, #drafts, #details { break-inside: avoid; }
  .colophon { padding-bottom: 0; }
}
`;
