import { isKorean } from "../record/notes.ts";
import { english, type Labels } from "./labels/english.ts";
import { korean } from "./labels/korean.ts";

export type { Labels };

/** Korean labels for Korean, and English ones for every other language. */
export function labelsFor(lang: string): Labels {
  return isKorean(lang) ? korean : english;
}
