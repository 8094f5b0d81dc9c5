import type { Profile } from "../profile.ts";

export const colosseum = {
  subject: "question",
  searches: true,
  mostModels: 7,
  mostRounds: 5,
  calls: (seats, rounds) => 10 + seats + rounds * (seats + 5),
  summary: "searches and checks claims",
} satisfies Profile;
