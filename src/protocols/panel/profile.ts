import type { Profile } from "../profile.ts";

export const panel = {
  subject: "question",
  searches: false,
  mostModels: 3,
  mostRounds: 1,
  calls: () => 12,
  summary: "is quick, with no search",
} satisfies Profile;
