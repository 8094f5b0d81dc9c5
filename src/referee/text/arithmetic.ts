/** Among more figures than this, some pair gives almost any result by chance. */
const MOST_OPERANDS = 8;
const SUMS = /\b(?:total\w*|combined|together|in all|altogether|sum)\b|총|합[계치쳐하]|모두/i;
const DIFFERENCES =
  /\b(?:more|fewer|less|\w+er than|difference|gap|by|later|earlier|after|before|apart|lasted|remain\w*|left)\b|차이|[더덜] |증가|감소|늘|줄|만에/i;

export interface Result {
  value: number;
  /** The claim's own words call for this operation. */
  meant: boolean;
}

function pairsOf(values: number[]): [number, number][] {
  const distinct = values.length > MOST_OPERANDS ? [] : values;
  return distinct.flatMap((a, i) => distinct.flatMap((b, j): [number, number][] => (i === j ? [] : [[a, b]])));
}

/** The sums and differences of figures in one unit. */
export function sumsAndDifferences(claim: string, values: number[]): Result[] {
  const [adds, subtracts] = [SUMS.test(claim), DIFFERENCES.test(claim)];
  const all = values.length > 2 ? [{ value: values.reduce((a, b) => a + b), meant: adds }] : [];
  return pairsOf(values)
    .flatMap(([a, b]) => [
      { value: a + b, meant: adds },
      { value: a - b, meant: subtracts },
    ])
    .concat(all);
}

/** Shares and changes in percent. A share is meant where the source itself says "54/271" or "54 of 271". */
export function percentages(claim: string, values: number[], source: string): Result[] {
  const shares = [
    ...source.matchAll(/(?<![\d.,/])(\d[\d,]*)(?:\/| (?:out )?of (?:the )?)(\d[\d,]*)(?![\d/]|\.\d)/g),
  ].map((match) => match.slice(1).map((digits) => Number(digits.replaceAll(",", ""))));
  return [
    ...shares.map(([part = 0, whole = 0]) => ({ value: (100 * part) / whole, meant: true })),
    ...pairsOf(values).flatMap(([a, b]) => [
      { value: (100 * a) / b, meant: false },
      { value: (100 * Math.abs(a - b)) / b, meant: values.length === 2 && DIFFERENCES.test(claim) },
    ]),
  ];
}
