import { render } from "preact-render-to-string";
import { shorten } from "../../report/format.ts";
import { inert } from "../../report/inert.ts";
import type { Evaluation, Rate } from "./evaluation.ts";
import { accuracyRows, confidenceRows, describeDifference, heading, percent } from "./words.ts";

const WIDTH = 780;
const [MARGIN, LEFT, RIGHT] = [20, 180, 560];
const [ROW, ABOVE, BELOW, NOTE] = [28, 40, 36, 20];
const LONGEST_HEADING = 110;
const COLORS = { ours: "#0b5cad", other: "#6b7280", grid: "#e2e5ea", ink: "#111827" };

interface Facet {
  title: string;
  rows: { label: string; rate: Rate; detail: string; isOurs: boolean; isHollow?: boolean }[];
  notes: string[];
}

const xOf = (share: number) => Math.round(10 * (LEFT + share * (RIGHT - LEFT))) / 10;
const heightOf = ({ rows, notes }: Facet) => ABOVE + rows.length * ROW + BELOW + notes.length * NOTE;

function facetsOf(evaluation: Evaluation): Facet[] {
  const accuracy: Facet = {
    title: "Accuracy, with 95% intervals",
    rows: accuracyRows(evaluation).map(({ label, kind, accuracy, method }) => ({
      label,
      rate: accuracy,
      detail: method?.mean.tokens ? `${Math.round(method.mean.tokens).toLocaleString("en")} tokens each` : "",
      isOurs: kind !== "baseline",
      isHollow: kind === "leanings",
    })),
    notes: evaluation.protocols.map(({ name, difference }) => `${name}: ${describeDifference(difference, evaluation)}`),
  };
  const errors = evaluation.protocols.map((protocol) => ({
    title: `How often ${protocol.name} is wrong, by confidence`,
    rows: confidenceRows(protocol).map(({ label, isOurs, coverage, errors }) => ({
      label,
      rate: errors,
      detail: coverage.count > 0 ? `given for ${coverage.count} of ${coverage.of}` : "never given",
      isOurs,
    })),
    notes: [],
  }));
  return [accuracy, ...errors];
}

function Whiskers({ label, rate, detail, isOurs, isHollow, y }: Facet["rows"][number] & { y: number }) {
  const color = isOurs ? COLORS.ours : COLORS.other;
  return (
    <g transform={`translate(0 ${y})`}>
      <text x={LEFT - 14} y={4} text-anchor="end">
        {label}
      </text>
      {rate.share !== null && (
        <g stroke={color} stroke-width={2}>
          <path d={`M${xOf(rate.low)} -4v8m0 -4H${xOf(rate.high)}m0 -4v8`} fill="none" />
          <circle cx={xOf(rate.share)} r={4.5} fill={isHollow ? "#fff" : color} />
        </g>
      )}
      <text x={RIGHT + 66} y={4} text-anchor="end" font-weight="bold">
        {percent(rate.share)}
      </text>
      <text x={RIGHT + 76} y={4} fill={COLORS.other} font-size={12}>
        {detail}
      </text>
    </g>
  );
}

function Chart({ title, rows, notes, y }: Facet & { y: number }) {
  const foot = ABOVE + rows.length * ROW;
  return (
    <g transform={`translate(0 ${y})`}>
      <text x={MARGIN} y={24} font-size={15} font-weight="bold">
        {title}
      </text>
      {[0, 0.25, 0.5, 0.75, 1].map((share) => (
        <g key={share}>
          <path d={`M${xOf(share)} ${ABOVE}V${foot}`} stroke={COLORS.grid} />
          <text x={xOf(share)} y={foot + 16} text-anchor="middle" fill={COLORS.other} font-size={11}>
            {100 * share}%
          </text>
        </g>
      ))}
      {rows.map((row, index) => (
        <Whiskers key={row.label} {...row} y={ABOVE + (index + 0.5) * ROW} />
      ))}
      {notes.map((note, index) => (
        <text key={note} x={MARGIN} y={foot + BELOW + 6 + index * NOTE}>
          {note}
        </text>
      ))}
    </g>
  );
}

/** An evaluation as one SVG file. */
export function plotEvaluation(evaluation: Evaluation): string {
  const facets = facetsOf(evaluation);
  const topOf = (index: number) => facets.slice(0, index).reduce((sum, facet) => sum + heightOf(facet), 36);
  const height = topOf(facets.length);
  const title = inert(heading(evaluation));
  const svg = (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      width={WIDTH}
      height={height}
      viewBox={`0 0 ${WIDTH} ${height}`}
      role="img"
      font-family="Helvetica, Arial, sans-serif"
      font-size={13}
      fill={COLORS.ink}
    >
      <title>{title}</title>
      <rect width={WIDTH} height={height} fill="#fff" />
      <text x={MARGIN} y={26} fill={COLORS.other}>
        {shorten(title, LONGEST_HEADING)}
      </text>
      {facets.map((facet, index) => (
        <Chart key={facet.title} {...facet} y={topOf(index)} />
      ))}
    </svg>
  );
  return `${render(svg)}\n`;
}
