import { isKorean } from "../record/notes.ts";

/** What a server tells a first visitor. English, then Korean. The API sends the English. */
export const NOTICES = {
  embedded: [
    "The embedded model debates on this machine. Its first debate downloads it from Hugging Face (1 to 6 GB, by what the machine can run), which can take minutes.",
    "내장 모델이 이 컴퓨터에서 토론합니다. 첫 토론 때 Hugging Face에서 모델을 내려받으므로(사양에 따라 1~6 GB) 몇 분 걸릴 수 있습니다.",
  ],
  wikipedia: [
    "Evidence comes from Wikipedia alone. To search the web, start the server with BRAVE_API_KEY, TAVILY_API_KEY, EXA_API_KEY or SEARXNG_URL set.",
    "근거는 위키백과에서만 찾습니다. 웹을 검색하려면 BRAVE_API_KEY, TAVILY_API_KEY, EXA_API_KEY, SEARXNG_URL 중 하나를 설정하고 서버를 시작하세요.",
  ],
} as const;

/** A notice in the reader's language. One that passes on a provider's error stays English. */
export function noticeIn(lang: string, english: string): { text: string; lang: string } {
  const korean = isKorean(lang) && Object.values(NOTICES).find(([text]) => text === english)?.[1];
  return korean ? { text: korean, lang: "ko" } : { text: english, lang: "en" };
}
