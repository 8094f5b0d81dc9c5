const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST = 4000;

/** By Word's names for them. */
const ALPHABETS: Record<string, string> = {
  ganada: "가나다라마바사아자차카타파하",
  chosung: "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
  decimalEnclosedCircle: "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
  russianLower: "абвгдежзиклмнопрстуфхцчшщыэюя",
};

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return letters && value ? letters + roman(number - value) : "";
}

/** The number of a list's item. A style that is not known here keeps its value, in digits. */
export function numeral(number: number, style: string): string {
  if (style === "none") return "";
  if (style === "decimalZero") return String(number).padStart(2, "0");
  if (!(number >= 1 && number < LARGEST)) return String(number);
  if (style.startsWith("upper")) return numeral(number, style.replace("upper", "lower")).toUpperCase();
  if (style === "lowerRoman") return roman(number);
  if (style === "lowerLetter") return String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  return ALPHABETS[style]?.[number - 1] ?? String(number);
}
