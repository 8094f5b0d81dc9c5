import type { Profile } from "../profile.ts";

export const panel = {
  subject: "question",
  searches: false,
  mostModels: 3,
  mostRounds: 1,
  calls: () => 12,
  summary: "is quick, with no search",
  words: [
    { name: "Panel", hint: "Three quick opinions and a vote. Nothing is searched.", begin: "Ask the panel" },
    { name: "패널", hint: "세 가지 의견을 빠르게 듣고 투표합니다. 검색은 하지 않습니다.", begin: "패널에 묻기" },
  ],
} satisfies Profile;
