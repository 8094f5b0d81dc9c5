import { isKorean } from "../record/notes.ts";

/** What the doors and the reports may know of a protocol without loading it. */
export interface Profile {
  /** What it is given. A question gets a verdict. */
  subject: "question" | "document";
  /** It searches, and checks what is claimed. If not, a vote decides, and its confidence is agreement alone. */
  searches: boolean;
  mostModels: number;
  mostRounds: number;
  /** The most model calls that a run is expected to make. */
  calls(seats: number, rounds: number): number;
  /** For the command's help and for agents. */
  summary: string;
  /** What the page and the reports call it: in English, then in Korean. */
  words: readonly [ProfileWords, ProfileWords];
}

interface ProfileWords {
  name: string;
  hint: string;
  /** On the button that starts it. */
  begin: string;
}

export function profileWords({ words }: Profile, lang: string): ProfileWords {
  return words[isKorean(lang) ? 1 : 0];
}
