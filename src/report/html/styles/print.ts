/** On paper nothing can be clicked, so the controls go. The list of sources stands in for the cards. */
export const PRINT = `
@page { margin: 16mm 15mm; }
@media print {
  :root, :root[data-theme] { color-scheme: light; font-size: 12.5px; --paper: #fff; --sheet: #fff; }
  body { max-width: none; padding: 0; print-color-adjust: exact; }
  .screen-only, .card, summary::before { display: none !important; }
  summary { padding-left: 0; }
  .masthead { padding-top: 0; }
  .verdict { margin-bottom: 2rem; }
  .part { grid-template-columns: 8rem minmax(0, 1fr); gap: 1.5rem; }
  .exchange, .gate, .chart, .reference, .move, #stances, #details { break-inside: avoid; }
  .colophon { padding-bottom: 0; }
}
`;
