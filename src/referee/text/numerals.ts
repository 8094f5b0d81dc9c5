import { matchAt } from "./normal.ts";

export interface Numeral {
  value: number;
  /** The place of the last digit written: 0.1 for "4.5", 100,000 for "1.2 million". */
  step: number;
  /** The multiplier that was written as a word: 1,000,000 for "1.2 million". */
  scale: number;
  /** The digits as written, unless it was spelled out. */
  digits?: string;
  ordinal?: boolean;
  end: number;
}

function counted(words: string, first: number, stride = 1): [string, number][] {
  return words.split(" ").map((word, index) => [word, first + index * stride]);
}

const CARDINALS = new Map([
  ...counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0),
  ...counted("sixteen seventeen eighteen nineteen", 16),
  ...counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
]);
const ORDINALS = new Map([
  ...counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth", 1),
  ...counted("fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 14),
  ...counted("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10),
]);
const SCALES = new Map(
  Object.entries({
    ...{ dozen: 12, hundred: 100, thousand: 1e3, lakh: 1e5, million: 1e6, crore: 1e7, billion: 1e9, trillion: 1e12 },
    ...{ k: 1e3, m: 1e6, mn: 1e6, b: 1e9, bn: 1e9, tn: 1e12 },
    ...{ 십: 10, 백: 100, 천: 1e3, 만: 1e4, 억: 1e8, 조: 1e12 },
  }),
);
const NATIVE_KOREAN = new Map([
  ...counted("하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉", 1),
  ...counted("한 두 세 네", 1),
  ...counted("열 스물 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10),
  ...counted("스무", 20),
]);

const DIGITS = String.raw`(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d+)(?:\.\d+)?`;
const DECIMAL = new RegExp(
  String.raw`(${DIGITS}|(?<![\p{L}\d.)])\.\d+)(?:(?:e| ?[x×*] ?10\^)([-+]?\d{1,2})\b)?`,
  "iuy",
);
const FRACTION = /(?:(\d{1,3}) (?=\d\/))?(\d{1,3})\/([1-9]\d{0,2})(?![\d/]|[.,]\d)/y;
const KOREAN_FRACTION = /([1-9]\d{0,2}) ?분의 ?(\d{1,3})/y;
const SPELLED_FRACTION =
  /(?:(?:(a|one|two|three|four)[ -])(half|third|quarter|fourth|fifth)s?(?= of\b|\W{0,2}$)|(one|two|three|four)-(half|third|quarter|fourth|fifth)s?\b|half\b|절반)/iy;
const SCALE_WORD = /[ -]?(dozen|hundred|thousand|lakh|million|crore|billion|trillion|bn|mn|tn)\b|(k)\b/iy;
const MONEY_SCALE = /([mb])\b/iy;
const ORDINAL_ENDING = /(?:st|nd|rd|th)\b| ?번째/iy;
const ENGLISH_WORD = /(?:[ -](?:and )?)?([a-z]{1,12})\b/iy;
const KOREAN_SCALED = new RegExp(
  `(?:${DIGITS}(?:[십백천][만억조]?|[만억조])(?: (?=[\\d,]{1,6}[십백천만억원명개]))?){1,8}(?:(?:\\d,\\d{3}|\\d{1,4})(?!,?\\d))?`,
  "y",
);
const COUNTER = "(?:원|명|개|년|달러|번|살|마리|권|대|가지|시간|달|배|곳|채|잔|장|층|편|사람|퍼센트)";
const WORD_END = "(?=[이가은는을를의에도만과와입으로]|[^가-힣]|$)";
const SINO_KOREAN = new RegExp(
  `(?:[일이삼사오육칠팔구]?[십백천만억]){1,8}[일이삼사오육칠팔구]?(?= ?${COUNTER}${WORD_END})|^(?:[일이삼사오육칠팔구][십백천만억]{1,2}){1,6}$`,
  "y",
);
const NATIVE = new RegExp(
  `(열|스물|스무|서른|마흔|쉰|예순|일흔|여든|아흔)?(?:(한|두|세|네|다섯|여섯|일곱|여덟|아홉)?(?= ${COUNTER}${WORD_END}|(?:명|개|마리|시간|가지)${WORD_END})|(두(?= )|하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉)${WORD_END})`,
  "y",
);

const digitsValue = (digits: string) => Number(digits.replaceAll(",", ""));
const digitsStep = (digits: string) => 10 ** -(digits.split(".")[1]?.length ?? 0);

function koreanScaled(written: string, end: number): Numeral {
  let [total, section, pending, step, scale] = [0, 0, 0, 1, 1];
  for (const [part] of written.matchAll(/[\d,.]+|[가-힣]/g)) {
    const size = SCALES.get(part);
    if (size === undefined) {
      pending = /\d/.test(part) ? digitsValue(part) : "일이삼사오육칠팔구".indexOf(part) + 1;
      [step, scale] = [digitsStep(part), 1];
      continue;
    }
    if (size < 1e4) section += (pending || 1) * size;
    else [total, section] = [total + (section + pending || 1) * size, 0];
    [pending, step, scale] = [0, step * size, scale * size];
  }
  return { value: total + section + pending, step, scale, end, ...(/\d/.test(written) && { digits: written }) };
}

function fraction(value: number, match: RegExpExecArray): Numeral {
  return {
    value,
    step: 0,
    scale: 1,
    end: match.index + match[0].length,
    ...(/\d/.test(match[0]) && { digits: match[0] }),
  };
}

function scaled(numeral: Numeral, text: string, money: boolean): Numeral {
  let { value, step, scale, end } = numeral;
  for (let words = 0; words < 2; words++) {
    const match = matchAt(SCALE_WORD, text, end) ?? (money ? matchAt(MONEY_SCALE, text, end) : null);
    if (!match) break;
    const size = SCALES.get((match[1] ?? match[2] ?? "").toLowerCase()) ?? 1;
    [value, step, scale, end] = [value * size, step * size, scale * size, end + match[0].length];
  }
  return { ...numeral, value, step, scale, end };
}

function inDigits(text: string, at: number, money: boolean): Numeral | undefined {
  const part = matchAt(FRACTION, text, at);
  if (part) return fraction(Number(part[1] ?? 0) + Number(part[2]) / Number(part[3]), part);
  const koreanPart = matchAt(KOREAN_FRACTION, text, at);
  if (koreanPart) return fraction(Number(koreanPart[2]) / Number(koreanPart[1]), koreanPart);
  // 제3조 is Article 3, not three trillion.
  const korean = text[at - 1] === "제" ? null : matchAt(KOREAN_SCALED, text, at);
  if (korean) return koreanScaled(korean[0], at + korean[0].length);
  const match = matchAt(DECIMAL, text, at);
  if (!match?.[1]) return undefined;
  const [digits, power, end] = [match[1], 10 ** Number(match[2] ?? 0), at + match[0].length];
  const numeral = { value: digitsValue(digits) * power, step: digitsStep(digits) * power, scale: power, digits, end };
  const ending = matchAt(ORDINAL_ENDING, text, end);
  return ending ? { ...numeral, ordinal: true, end: end + ending[0].length } : scaled(numeral, text, money);
}

function inEnglish(text: string, at: number): Numeral | undefined {
  let [total, section, scale, end, position] = [0, 0, 1, at, at];
  // What the next word may add: anything after a multiplier, a digit after "twenty", nothing after "five".
  let room = 100;
  for (let count = 0; count < 24; count++) {
    const match = matchAt(ENGLISH_WORD, text, position);
    const word = match?.[1]?.toLowerCase();
    if (!match || !word) break;
    position += match[0].length;
    if (word === "a" && count === 0) continue;
    const small = CARDINALS.get(word) ?? ORDINALS.get(word);
    const size = word.length > 2 ? SCALES.get(word) : undefined;
    const joined = match[0].includes(" and ");
    if (small !== undefined && small < room && (count === 0 || end > at) && (!joined || scale > 1)) {
      [section, room, scale] = [section + small, small >= 20 ? 10 : 0, 1];
      if (ORDINALS.has(word)) return { value: total + section, step: 1, scale, ordinal: true, end: position };
    } else if (size && !joined && (section > 0 || total === 0)) {
      section = (section || 1) * size;
      if (size >= 1000) [total, section] = [total + section, 0];
      [room, scale] = [100, size];
    } else break;
    end = position;
  }
  return end > at ? { value: total + section, step: scale, scale, end } : undefined;
}

function inKorean(text: string, at: number): Numeral | undefined {
  const sino = matchAt(SINO_KOREAN, text, at);
  if (sino) return koreanScaled(sino[0], at + sino[0].length);
  const native = matchAt(NATIVE, text, at);
  if (!native?.[0]) return undefined;
  const value = native.slice(1).reduce((sum, word) => sum + (NATIVE_KOREAN.get(word) ?? 0), 0);
  return { value, step: 1, scale: 1, end: at + native[0].length };
}

function spelledFraction(text: string, at: number): Numeral | undefined {
  const match = matchAt(SPELLED_FRACTION, text, at);
  if (!match) return undefined;
  const [top, bottom] = [match[1] ?? match[3] ?? "a", match[2] ?? match[4] ?? "half"].map((word) => word.toLowerCase());
  const parts = bottom === "quarter" ? 4 : (ORDINALS.get(bottom ?? "") ?? 2);
  const part = fraction((CARDINALS.get(top ?? "") ?? 1) / parts, match);
  const ofLarge = matchAt(/ a(?= [mb]illion)/iy, text, part.end);
  return ofLarge ? scaled({ ...part, end: part.end + 2 }, text, false) : part;
}

/** Reads one unsigned number, in digits or in English or Korean words. After a currency sign, "5m" is five million. */
export function readNumeral(text: string, at: number, money: boolean): Numeral | undefined {
  const first = text[at] ?? "";
  if (/[\d.]/.test(first)) return inDigits(text, at, money);
  if (/[a-z]/i.test(first)) return spelledFraction(text, at) ?? inEnglish(text, at);
  return /[가-힣]/.test(first) ? (spelledFraction(text, at) ?? inKorean(text, at)) : undefined;
}

/** Equal but for the error of binary arithmetic. */
export function sameValue(a: number, b: number): boolean {
  if (Number.isInteger(a) && Number.isInteger(b)) return a === b;
  return Number.isFinite(a - b) && Math.abs(a - b) <= 4 * Number.EPSILON * Math.abs(a + b);
}
