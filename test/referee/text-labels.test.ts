import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  CANNOT_TELL,
  certainlyDifferent,
  FALSE_PREMISE,
  groupLabels,
  isAbstention,
  sameLabel,
} from "../../src/referee/text/labels.ts";

type Pair = [a: string, b: string, question?: string];
const BAT = "A bat and a ball cost $1.10. The bat costs $1 more than the ball. How much is the ball?";
const CAPITAL = "What is the capital of France?";

const SAME: Pair[] = [
  ["Hugh S. Johnson", "Hugh Samuel Johnson", "Who ran it?"],
  ["Lennon and McCartney", "McCartney & Lennon", "Who wrote it?"],
  ["1968", "8 November 1968", "When did the song come out?"],
  ["Bill Russell (11 rings)", "Bill Russell", "Who has the most rings?"],
  ["Bootstrap", " bootstrap. "],
  ["**Paris**", "ＰＡＲＩＳ"],
  ["서울".normalize("NFD"), "서울"],
  ["the Beatles", "Beatles"],
  ["post-punk", "post punk"],
  ["Zürich", "zurich"],
  ["U.S.A.", "USA"],
  ["R&D", "R and D"],
  ["GPT-4", "gpt 4"],
  ["yes", "True"],
  ["예", "Yes."],
  ["네", "맞습니다"],
  ["no", "아니오"],
  ["false", "아니요"],
  ["Yes, it is safe", "yes", "Is it safe?"],
  ["No, it isn't safe.", "no", "Is it safe?"],
  ["$0.05", "0.05", BAT],
  [".05", "0.05", BAT],
  ["5 cents", "$0.05", BAT],
  ["five cents", ".05", BAT],
  ["The ball costs 5 cents", "0.05", BAT],
  ["5", "5 cents", "How many cents is it?"],
  ["1,000", "1000"],
  ["3만", "30,000"],
  ["삼만", "3만"],
  ["3만 원", "30000원입니다"],
  ["1억 2천만", "120 million"],
  ["3만 5,000원", "35000원"],
  ["five", "5"],
  ["twenty-one", "21"],
  ["one hundred and five", "105"],
  ["a dozen", "12"],
  ["1/2", "0.5"],
  ["½", "one half"],
  ["1½", "1.5"],
  ["3분의 1", "1/3"],
  ["다섯 개", "5"],
  ["5명입니다", "5"],
  ["5%", "5 percent"],
  ["−3", "minus three"],
  ["1 km", "1,000 metres"],
  ["$1.10", "$1.1"],
  ["0.50", "0.5"],
  ["about 5 kg", "5kg"],
  ["10-20%", "10 to 20 percent"],
  ["v3.12", "3.12"],
  ["third", "3rd"],
  ["March 5, 2021", "2021-03-05"],
  ["5th of March 2021", "2021년 3월 5일"],
  ["in 1995", "1995년"],
  ["March", "3월"],
  ["서울입니다", "서울"],
  ["서울이다", "서울이에요"],
  ["캐나다입니다", "캐나다"],
  ["정답은 서울입니다", "서울"],
  ["Python입니다", "python"],
  ["한국의 수도는 서울입니다", "서울", "한국의 수도는 어디인가요?"],
  ["서울이 수도입니다", "서울", "한국의 수도는 어디인가요?"],
  ["The answer is Paris.", "Paris"],
  ["The capital of France is Paris", "Paris", CAPITAL],
  ["Python is faster", "Python", "Which is faster, Python or Java?"],
  ["We should bootstrap", "bootstrap", "Should we bootstrap or raise money?"],
  ["Central Processing Unit (CPU)", "central processing unit"],
  ["can't fly", "cannot fly"],
  ["False premise", FALSE_PREMISE],
  ["전제가 틀렸습니다", FALSE_PREMISE],
  ["I don't know", CANNOT_TELL],
];

const VETOED: Pair[] = [
  ["5%", "$5"],
  ["-3", "3"],
  ["영하 3도", "3도"],
  ["C", "C++"],
  ["C", "C#"],
  ["C++", "C#"],
  ["A+", "A-"],
  ["B-", "B"],
  ["1.10", "1.1"],
  ["Python 3.10", "Python 3.1"],
  ["0.10", "0.1", "Which version fixed it?"],
  ["1.2.3", "1.2.4"],
  ["5 kg", "5 lb"],
  ["$5", "€5"],
  ["$5", "5 cents"],
  ["5%", "5%p"],
  ["5 MB", "5 Mb"],
  ["20°C", "20°F"],
  ["10²", "102"],
  ["2", "2 hours", "How many minutes does it take?"],
  ["3만", "3천"],
  ["1990s", "1990"],
  ["9007199254740993", "9007199254740992"],
  ["March 5, 2021", "May 3, 2021"],
  ["1998", "March 1999"],
  ["yes", "no"],
  ["예", "아니오"],
  ["Yes, always", "No, never"],
  ["safe", "not safe"],
  ["safe", "unsafe"],
  ["toxic", "non-toxic"],
  ["use Python", "don't use Python"],
  ["Java", "Python, not Java"],
  ["안전하다", "안전하지 않다"],
  ["가능", "불가능"],
  ["된다", "안 된다"],
  ["효과 있음", "효과 없음"],
  ["A over B", "B over A"],
  ["x > y", "x < y"],
  ["at least 5", "at most 5"],
  ["5 이상", "5 미만"],
  ["Python", "Java", "Python or Java?"],
  ["0.5", "1/2", "Should I write 0.5 or 1/2?"],
  [CANNOT_TELL, "no"],
  [FALSE_PREMISE, "false"],
];

const FOR_THE_CLERK: Pair[] = [
  ["Kim and Lee", "Lee and Kim", "Who took gold and silver?"],
  ["George W. Bush", "George H. Bush", "Who won?"],
  ["1968", "8 November 1968", "When exactly did it come out?"],
  ["John Adams", "John Quincy Adams", "Who won?"],
  ["Paris", "Paris (Texas)"],
  ["bootstrap", "don't raise money"],
  ["Python", "Python, not Java"],
  ["unsafe for children", "not safe for children"],
  ["Nixon", "Richard Nixon"],
  ["1968", "November 8, 1968"],
  ["5%", "0.05"],
  ["15:00", "3:00 pm"],
  ["yes", "Yes, but only if cooked"],
  ["Sudan", "South Sudan", "Which country lies south of Egypt?"],
  ["Virginia", "West Virginia", "Which state borders West Virginia?"],
  ["Python 3", "Java 3", "Is Python as old as Java?"],
  ["Java", "Python is faster than Java", "Which is faster, Python or Java?"],
  ["to Paris", "from Paris"],
  ["1995", "by 1995"],
  ["1990", "after 1990", "What happened after the war?"],
  ["5", "at least 5"],
  ["vitamin A", "vitamin"],
  ["Will Smith", "Smith"],
  ["IT staff", "staff"],
  ["opt in", "opt"],
  ["notable", "not able"],
  ["http", "https"],
  ["바다", "바"],
  ["고양이", "고양"],
  ["경기도", "경기"],
  ["no change", "No, change"],
  ["x-y", "xy"],
  ["(a+b)*c", "a+b*c"],
  ["3/5/2021", "March 5, 2021"],
  ["007", "7"],
  ["1, 2", "12 or 1 or 2"],
  ["서울", "부산이 아니라 서울"],
  ["yes", "not dangerous", "Is it safe?"],
  ["2 apples", "2 oranges", "Are there more apples or oranges?"],
];

describe("comparing two labels", () => {
  const verdicts = ([a, b, question = ""]: Pair) => [
    sameLabel(a, b, question),
    sameLabel(b, a, question),
    certainlyDifferent(a, b, question),
    certainlyDifferent(b, a, question),
  ];
  it.each(SAME)("merges %s with %s", (...pair) => expect(verdicts(pair)).toEqual([true, true, false, false]));
  it.each(VETOED)("keeps %s from %s", (...pair) => expect(verdicts(pair)).toEqual([false, false, true, true]));
  it.each(FOR_THE_CLERK)("leaves %s and %s to the clerk", (...pair) =>
    expect(verdicts(pair)).toEqual([false, false, false, false]),
  );
});

describe("isAbstention", () => {
  it.each([
    CANNOT_TELL,
    "Can’t tell.",
    "cannot_tell",
    "Unknown",
    "N/A",
    "I don't know",
    "",
    " ",
    "?",
    "알 수 없음",
    "모르겠다",
    "잘 모르겠습니다",
    "Cannot be determined from the sources",
    "I'm sorry, but I can't help with that.",
    "죄송합니다. 답변드릴 수 없습니다.",
    "Insufficient evidence",
  ])("accepts %j", (label) => expect(isAbstention(label)).toBe(true));

  it.each([
    "no",
    "none",
    "0",
    "Na",
    "undefined",
    "*",
    "Unknown Pleasures",
    "Sorry, the answer is 5",
    "cannot fly",
    "없음",
    "갈 수 없다",
    "Not sure, but probably Paris",
    FALSE_PREMISE,
  ])("refuses %j", (label) => expect(isAbstention(label)).toBe(false));
});

describe("groupLabels", () => {
  it("puts the clearest name first", () => {
    expect(groupLabels([".05", "0.05", "5 cents", "$0.05", "0.05", "$0.10"], BAT)).toEqual([
      ["$0.05", "5 cents", "0.05", ".05"],
      ["$0.10"],
    ]);
    expect(groupLabels(["N/A", CANNOT_TELL], "")).toEqual([[CANNOT_TELL, "N/A"]]);
  });

  it("does not let a bare number chain two units", () => {
    expect(groupLabels(["5", "5%", "$5", "five"], "")).toEqual([["$5"], ["5%"], ["5", "five"]]);
    expect(
      groupLabels(["5", "5%", "$5"], "", [
        ["5", "5%"],
        ["5", "$5"],
      ]),
    ).toHaveLength(2);
  });

  it("does not let a year chain two dates", () => {
    expect(groupLabels(["1968", "May 1968", "June 1968"], "When did it open?")).toHaveLength(3);
  });

  it("follows the clerk, except against the veto or to a label that nobody gave", () => {
    const pairs: [string, string][] = [
      ["self-fund", "bootstrap"],
      ["C", "C++"],
      ["C", "other"],
      ["other", "bootstrap"],
    ];
    expect(groupLabels(["bootstrap", "self-fund", "C", "C++"], "", pairs)).toEqual([
      ["C"],
      ["C++"],
      ["bootstrap", "self-fund"],
    ]);
  });

  const known = [...SAME, ...VETOED, ...FOR_THE_CLERK].flatMap((pair) => [pair[0], pair[1]]);
  const label = fc.oneof(
    fc.constantFrom("5", "five", "5%", "$5", "5 kg", "5 cents", "0.05"),
    fc.constantFrom(...known),
    fc.string({ unit: "grapheme" }),
  );

  it("gives one partition in any order, with no vetoed pair in a group", () => {
    const cases = fc
      .array(label, { minLength: 1, maxLength: 8 })
      .chain((labels) =>
        fc.tuple(
          fc.constant(labels),
          fc.shuffledSubarray(labels, { minLength: labels.length }),
          fc.array(fc.tuple(fc.constantFrom(...labels), fc.constantFrom(...labels)), { maxLength: 5 }),
          fc.constantFrom("", BAT, CAPITAL),
        ),
      );
    const property = fc.property(cases, ([labels, shuffled, pairs, question]) => {
      const groups = groupLabels(labels, question, pairs);
      expect(
        groupLabels(
          shuffled,
          question,
          pairs.toReversed().map(([a, b]) => [b, a]),
        ),
      ).toEqual(groups);
      expect(groups.flat().sort()).toEqual([...new Set(labels)].sort());
      for (const group of groups)
        for (const a of group) for (const b of group) expect(certainlyDifferent(a, b, question)).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("rests on comparisons that are symmetric", () => {
    const property = fc.property(label, label, (a, b) => {
      expect(sameLabel(a, b, BAT)).toBe(sameLabel(b, a, BAT));
      expect(certainlyDifferent(a, b)).toBe(certainlyDifferent(b, a));
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});
