import type { Profile } from "../profile.ts";

export const colosseum = {
  subject: "question",
  searches: true,
  mostModels: 7,
  mostRounds: 5,
  calls: (seats, rounds) => 10 + seats + rounds * (seats + 5),
  summary: "searches and checks claims",
  words: [
    { name: "Debate", hint: "Searches, cross-examines and checks each citation.", begin: "Begin the debate" },
    { name: "토론", hint: "검색하고, 반박하고, 인용을 하나씩 검증합니다.", begin: "토론 시작" },
  ],
} satisfies Profile;
