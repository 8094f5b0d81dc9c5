import { codePoint } from "dingbat-to-unicode";

const SYMBOL_FONT = /^(?:Symbol|Webdings|Wingdings(?: [23])?)$/i;

/** In a symbol font, "m" is drawn as μ. Office may store such a letter in the private area, from U+F000. */
export function inFont(text: string, font = ""): string {
  if (!SYMBOL_FONT.test(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (code) => codePoint(font, code.charCodeAt(0) & 0xff)?.string ?? code);
}
