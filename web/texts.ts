import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { profileWords } from "../src/protocols/profile.ts";
import { PROFILES, type ProtocolName } from "../src/protocols/registry.ts";
import { wordsFor } from "../src/report/labels/words.ts";
import { labelsFor } from "../src/report/labels.ts";
import { english, type Texts } from "./texts/english.ts";
import { korean } from "./texts/korean.ts";

export const LangContext = createContext("en");

export function textsFor(lang: string): Texts {
  return lang === "ko" ? korean : english;
}

/** The page's own texts, with the report's. */
export function useTexts() {
  const lang = useContext(LangContext);
  const wordsOf = (name: ProtocolName) => profileWords(PROFILES[name], lang);
  return { lang, texts: textsFor(lang), labels: labelsFor(lang), words: wordsFor(lang), wordsOf };
}
