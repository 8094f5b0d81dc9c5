import { colosseum } from "../colosseum/profile.ts";
import type { Profile } from "../profile.ts";

/** Its limits are those of the debates that it holds on contested claims. */
export const check = {
  ...colosseum,
  subject: "document",
  summary: "checks a document",
  words: [
    {
      name: "Check",
      hint: "Finds the claims of fact in a document, and marks each against sources.",
      begin: "Check the document",
    },
    { name: "문서 검증", hint: "문서에서 사실 주장을 찾아 하나씩 출처와 대조합니다.", begin: "검증 시작" },
  ],
} satisfies Profile;
