import { stemmer } from "stemmer";

const STOP_WORDS = new Set(
  `a about also am an and any are as at be been being but by can could did do does for from had has have he her hers
  him his how i if in into is it its me my no nor not of on or our s shall she should so such t than that the their
  them then there these they this those to upon was we were what when where whether which while who whom whose why will
  with would you your
  것 수 등 및 그 이 저 더 또 그리고 그러나 하지만 또는 대한 대해 무엇 어떤 어떻게 언제 어디 누구 왜 얼마 몇
  있다 있는 있나요 있습니다 한다 하는 하나요 합니다 했다 된다 되나요 됩니다 이다 입니다 인가 인가요
  은 는 가 을 를 의 에 와 과 로 으로 에서`.split(/\s+/),
);

/** Common forms that a stemmer cannot trace, each after its plain form. */
const IRREGULAR = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,choose chose chosen,come came,
  die died dies dying death dead,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,fight fought,
  fly flew flown,get got,give gave given,go went gone,grow grew grown,hold held,keep kept,know knew known,lead led,
  lose lost,make made,meet met,pay paid,run ran,rise rose risen,say said,see saw seen,sell sold,send sent,shoot shot,
  sing sang sung,speak spoke spoken,spend spent,take took taken,teach taught,tell told,think thought,win won,
  write wrote written,birth born,child children,man men,woman women,person people,foot feet`
    .split(/,\s*/)
    .map((group) => group.split(" "))
    .flatMap(([plain = "", ...forms]) => forms.map((form) => [form, plain])),
);

/** Scripts that join words, or words and particles, with no space. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u30fc\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;
const LETTER = String.raw`[^\P{L}\p{sc=Hangul}${UNSPACED}]`;
const WORD = new RegExp(
  String.raw`${LETTER}(?:${LETTER}|[\p{M}\d])*|\d+(?:,\d{3}(?!\d))*(?:\.\d+)*(?:\.x\b)?|\p{sc=Hangul}+|[${UNSPACED}]+`,
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const KOREAN_ENDING =
  /(?<=.)(?:(?:에서|에게|으로|부터|까지|보다|처럼|로|에|와|과)[는도의만]?|[은는이가을를의도만]|입니다|입니까|인가요?|이다|이며|이고|이었다|였다|[합됩]니[다까]|[했됐]습니다|[하되했됐]나요|[한된했됐]다|하였다|되었다|[하되][는고며어여])$/;
const IDENTIFIER_JOINT = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{3})(?=\d)/u;
const LONGEST_WORD = 64;
const REMEMBERED_WORDS = 100_000;

const remembered = new Map<string, string[]>();

/** What a text is indexed and searched by, in order. A term holds only letters, marks, digits and points. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of spelledOut(text.normalize("NFKC")).match(WORD) ?? []) {
    let known = remembered.get(word);
    if (!known) {
      if (remembered.size >= REMEMBERED_WORDS) remembered.clear();
      known = termsOfWord(word);
      remembered.set(word, known);
    }
    for (const term of known) terms.push(term);
  }
  return terms;
}

/** C# and C++ are not C. */
function spelledOut(text: string): string {
  if (!text.includes("#") && !text.includes("++")) return text;
  return text.replace(/\b([a-g])[#♯](?!\w)/gi, "$1sharp").replace(/\bc\+\+/gi, "cplusplus ");
}

/** A heading's versions, each with its series, so that "2.x" and "2.3" find what stands under "2.3.1". */
export function withSeries(heading: string): string {
  return heading.replace(/(\d+)(\.\d+)(\.\d+)?/g, (all, major, minor, patch) =>
    patch ? `${all} ${major}.x ${major}${minor} ${major}${minor}.x` : `${all} ${major}.x ${all}.x`,
  );
}

/** The share of a claim's terms that a text holds. */
export function overlap(text: string, claim: string): number {
  const [held, wanted] = [new Set(termsOf(text)), [...new Set(termsOf(claim))]];
  return wanted.filter((term) => held.has(term)).length / Math.max(1, wanted.length);
}

function termsOfWord(word: string): string[] {
  if (/^\d/.test(word)) return [word.slice(0, LONGEST_WORD).replaceAll(",", "")];
  if (/^\p{sc=Hangul}/u.test(word)) return koreanTerms(word);
  if (STARTS_UNSPACED.test(word)) return [...bigrams(word), ...(word.match(/\p{sc=Han}/gu) ?? [])];
  if (word.length > LONGEST_WORD) return [];
  const parts = word.split(IDENTIFIER_JOINT);
  return (parts.length > 1 ? [word, ...parts] : parts).filter((part) => !isStopWord(part)).map(stemOf);
}

/** Capitals keep WHO and IT from being taken for pronouns. */
function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase()) && !/^(?:WHO|IT)$/.test(word);
}

function stemOf(word: string): string {
  const plain = word
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  return stemmer(IRREGULAR.get(plain) ?? plain);
}

function koreanTerms(word: string): string[] {
  const stem = word.replace(KOREAN_ENDING, "");
  if (STOP_WORDS.has(word) || (stem.length > 1 && STOP_WORDS.has(stem))) return [];
  if (stem.length > 1) return bigrams(stem);
  // 물은 is 물 with a particle and 회의 is one word. Without a dictionary, both readings are kept.
  return word.length > 1 ? [stem, word.slice(0, 2)] : [word];
}

function bigrams(word: string): string[] {
  const letters = [...word];
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}
