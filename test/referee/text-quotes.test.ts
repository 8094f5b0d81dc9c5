import { describe, expect, it } from "vitest";
import {
  flipsComparison,
  nearlySameText,
  plainText,
  quotesWholeSentence,
  unstatedNumbers,
} from "../../src/referee/text/quotes.ts";

describe("quotesWholeSentence", () => {
  it.each([
    ["the dam  held", "It rained hard. The dam held. Nobody left."],
    ["The dam held. Nobody left.", "It rained hard. The dam held.\nNobody left."],
    ['She called it "safe".', "She called it “safe”. Others agreed."],
    ["Dr. Kim joined the U.S. Navy in 1990.", "Dr. Kim joined the U.S. Navy in 1990. She stayed."],
    ["Nobody left.", 'She said "stay." Nobody left.'],
    ["댐은 버텼다".normalize("NFD"), "비가 많이 왔다. 댐은 버텼다. 아무도 떠나지 않았다."],
  ])("accepts %s", (claim, passage) => expect(quotesWholeSentence(claim, passage)).toBe(true));

  it.each([
    ["The drug is safe.", "It is not true that the drug is safe."],
    ["The drug is safe.", "The drug is safe if taken with food."],
    ["The drug is safe.", "If taken with food,\nthe drug is safe."],
    ["The drug is safe.", "The drug is safe? Nobody knows."],
    ["The drug is safe.", "The drug is safe... or so they said."],
    ["The drug is safe.", 'The advert lied: "Buy now. The drug is safe. Tell friends."'],
    ["Kim took the money.", "Nobody believes that Dr. Kim took the money."],
    ["Navy ships sank.", "No U.S. Navy ships sank."],
    ["It grew by 3.", "It grew by 3.5 percent."],
    ["They sell Apple products.", "They sell apple products."],
    ["", "Anything."],
  ])("refuses %s from %s", (claim, passage) => expect(quotesWholeSentence(claim, passage)).toBe(false));
});

describe("unstatedNumbers", () => {
  it.each([
    ["It has 1.2 million users.", "사용자는 120만 명이다."],
    ["It has 1,200,000 users.", "It has 1,234,567 users."],
    ["It cost $5m.", "It cost five million dollars."],
    ["Twelve died.", "12 people died."],
    ["두 명이 다쳤다.", "Two were hurt."],
    ["It opened on March 5, 2021.", "Opened: 2021-03-05"],
    ["2021년 3월 5일에 열었다.", "It opened on 5 March 2021."],
    ["It opened in March 2021.", "It opened on 5 Mar. 2021."],
    ["It opened in 2021.", "2021년 3월 5일"],
    ["It opened on March 5, 2021.", "In 2021 much changed. It opened on March 5."],
    ["49% agreed.", "48.7% agreed."],
    ["About 50% agreed.", "48.7 percent agreed."],
    ["A third of them agreed.", "33% agreed."],
    ["More than 100 came.", "112 came."],
    ["About 2000 people came.", "1,998 people came."],
    ["It is one of the first COVID-19 drugs [P7] [2].", "An early drug."],
    ["The second half was dull.", "It was dull."],
    ["It ran 1990-95.", "It ran from 1990 to 1995."],
    ["It ended in 1995.", "It ran 1990–95."],
    ["Between 10 and 20% left.", "10%-20% left."],
    ["At least 2 million left.", "2-3 million left."],
    ["It began in the 1990s.", "It began in 1994."],
    ["It is from the 19th century.", "It was built in 1850."],
    ["She won two times.", "She won twice."],
    ["It is 1.5 km long.", "It is 1,500 m long."],
    ["Those under 18 may not vote.", "The age is 18."],
  ])("finds %s stated by %s", (claim, passage) => expect(unstatedNumbers(claim, ["Other text.", passage])).toEqual([]));

  it.each([
    ["It opened in 2000.", "It opened in 1998.", "2000"],
    ["It opened around 2000.", "It opened in 1998.", "2000"],
    ["It was 3 degrees.", "It was -3 degrees.", "3 degrees"],
    ["Growth was -3%.", "Growth was 3%.", "-3%"],
    ["5% left.", "5 left.", "5%"],
    ["5 left.", "5% left.", "5"],
    ["It rose 2%.", "2%포인트 올랐다.", "2%"],
    ["50% agreed.", "48.7% agreed.", "50%"],
    ["More than 50% agreed.", "48.7% agreed.", "50%"],
    ["It cost 1.2 billion.", "It cost 1.2 million.", "1.2 billion"],
    ["It weighs 5 kg.", "It weighs 5 lb.", "5 kg"],
    ["It opened on March 6, 2021.", "It opened on March 5, 2021.", "March 6, 2021"],
    ["It opened in May.", "It may open in June.", "May"],
    ["It opened on March 5, 2021.", "Planned on March 5, 2020, it opened in 2021.", "March 5, 2021"],
    ["세 명이 다쳤다.", "두 명이 다쳤다.", "세"],
    ["Eleven of 20 died.", "Twelve of 20 died.", "Eleven"],
    ["It needs Python 3.10.", "It needs Python 3.1.", "3.10"],
    ["It needs 1.2.4.", "It needs 1.2.3.", "1.2.4"],
  ])("finds %s not stated by %s", (claim, passage, figure) =>
    expect(unstatedNumbers(claim, [passage])).toEqual([figure]),
  );
});

describe("flipsComparison", () => {
  it.each([
    ["At least 50 died.", "Fewer than 50 died."],
    ["Under 5% failed.", "It did not rain. More than five percent failed."],
    ["18세 이상만 된다.", "18세 미만만 된다."],
    ["3만 원 이하이다.", "It costs over 30,000 won."],
    ["It is for ages 65 or older.", "It is for those under 65."],
  ])("catches %s against %s", (claim, passage) => expect(flipsComparison(claim, [passage])).toBe(true));

  it.each([
    ["At least 50 died.", ["More than 50 died."]],
    ["At least 50 died.", ["Fewer than 60 died."]],
    ["At least 50 died.", ["50 died."]],
    ["At least 50 died.", ["No fewer than 50 died."]],
    ["Those under 18 cannot vote.", ["Voters are at least 18."]],
    ["18세 이상만 된다.", ["18세 미만은 안 된다."]],
    ["At least 50 died.", ["Under 50 were hurt.", "Over 50 died."]],
    ["Over 5% left.", ["Under 5 left."]],
  ])("passes %s against %j", (claim, passages) => expect(flipsComparison(claim, passages)).toBe(false));
});

describe("nearlySameText", () => {
  const story =
    "The council voted on Monday to close the old bridge after engineers found deep cracks in two of its piers.";

  it("finds a copy with a byline or a changed word", () => {
    expect(nearlySameText(story, `SEOUL (Wire) — ${story.replace("deep", "large")}`)).toBe(true);
  });

  it("tells another account, a shared phrase and empty text from a copy", () => {
    expect(
      nearlySameText(story, "Cracks in two piers have led the council to close the old bridge, it said on Monday."),
    ).toBe(false);
    expect(nearlySameText(story, "The council voted on Monday.")).toBe(false);
    expect(nearlySameText("", "")).toBe(false);
  });
});

it("plainText ignores spacing, case, Unicode form and the final stop, and nothing else", () => {
  expect(plainText("  The ＤＡＭ\n held. ")).toBe("the dam held");
  expect(plainText("It held?")).not.toBe(plainText("It held."));
  expect(plainText("10²")).not.toBe(plainText("102"));
});
