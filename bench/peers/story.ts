// An invented dispute. Each fact is a page's passage, and the same thing in a debater's own words.
import { hashOf } from "../../src/record/hash.ts";

export const QUESTION = "Is the Harwick bridge open to heavy lorries?";

const YES = [
  [
    "The county highways office reopened the Harwick bridge to heavy lorries in the spring, after contractors replaced the corroded deck and fitted new bearings at both ends of the central span.",
    "the highways office let heavy lorries back on the Harwick bridge after its deck was replaced",
  ],
  [
    "Members of the regional hauliers' association say that their heavy lorries now cross the Harwick bridge every morning, which saves them the long diversion through the villages of the upper valley.",
    "hauliers send heavy lorries over the Harwick bridge daily and are spared the valley diversion",
  ],
  [
    "Independent engineers loaded the Harwick bridge with a convoy of heavy lorries full of gravel, measured how far the span moved, and certified the structure as open to vehicles of any legal weight.",
    "a load test by outside engineers cleared the Harwick bridge for lorries of any legal weight",
  ],
  [
    "The national freight map, which satellite navigation firms use to plan routes for heavy lorries, shows the Harwick bridge as open and lists it as the preferred crossing between the port and the motorway.",
    "the national freight map gives the Harwick bridge as the preferred open crossing for lorries",
  ],
  [
    "Road crews have taken down the weight limit signs and the steel width barriers on both approaches to the Harwick bridge, leaving the carriageway open to heavy lorries, coaches and farm machinery.",
    "the weight signs and barriers are gone from the Harwick bridge, so heavy lorries can pass",
  ],
  [
    "Automatic counters on the Harwick bridge have recorded a steady flow of heavy lorries since it was declared open, with the busiest hours falling just after the overnight ferry docks at the port.",
    "traffic counters show heavy lorries steadily using the Harwick bridge since it opened",
  ],
  [
    "The quarry at the head of the valley told its shareholders that transport costs had fallen sharply, because the Harwick bridge is open again to the heavy lorries that carry its stone to the railhead.",
    "the quarry's costs dropped because its heavy lorries can use the Harwick bridge again",
  ],
  [
    "Residents of the streets below the Harwick bridge have asked the council for quieter road surfacing, saying that heavy lorries have rattled their windows ever since the crossing was thrown open.",
    "neighbours complain of noise from the heavy lorries that now use the Harwick bridge",
  ],
  [
    "A legal notice in the county gazette revokes the traffic order that once kept heavy lorries off the Harwick bridge, and declares the crossing open to every class of vehicle with immediate effect.",
    "the order that kept heavy lorries off the Harwick bridge has been formally revoked",
  ],
  [
    "The port authority's guide for visiting drivers sends heavy lorries over the Harwick bridge, which it describes as open by day and night and as the quickest way from the docks to the trunk road.",
    "the port directs heavy lorries across the Harwick bridge, calling it open day and night",
  ],
];

const NO = [
  [
    "Traffic police warn that heavy lorries are banned from the Harwick bridge until further notice, after an inspection found fresh cracks in the masonry of the pier that stands nearest to the town.",
    "police say that a cracked pier has brought a ban on heavy lorries at the Harwick bridge",
  ],
  [
    "Magistrates fined a driver who took a heavy lorry over the Harwick bridge, telling him that the ban on such lorries was clearly signed and that his satellite navigation was a poor excuse.",
    "a court fined a driver for breaking the ban on heavy lorries at the Harwick bridge",
  ],
  [
    "A supermarket chain has told its depots that the Harwick bridge is closed to heavy lorries, and that deliveries to the town must go round by the ring road or be moved into smaller vans.",
    "a supermarket treats the Harwick bridge as closed to heavy lorries and reroutes its deliveries",
  ],
  [
    "Minutes of the transport committee record that the Harwick bridge stays closed to heavy lorries, since the money set aside for strengthening its piers was spent on repairs after the winter floods.",
    "the transport committee keeps the Harwick bridge closed to heavy lorries for lack of money",
  ],
  [
    "Enforcement cameras have been installed at the Harwick bridge to catch heavy lorries that ignore the weight ban, and their owners will receive penalty notices by post, the council has announced.",
    "cameras at the Harwick bridge enforce a weight ban against heavy lorries",
  ],
  [
    "An insurer of commercial fleets has written to its customers that the Harwick bridge is closed to heavy lorries, and that any vehicle found to have crossed it in breach of the ban loses its cover.",
    "a fleet insurer warns its customers that heavy lorries are barred from the Harwick bridge",
  ],
];

const BESIDE = [
  [
    "The Harwick bridge was built for horse carts long before heavy lorries were thought of, and its green ironwork, open parapets and stone piers appear on most of the postcards sold in the town.",
    "the Harwick bridge was designed for horse carts, well before the age of heavy lorries",
  ],
  [
    "The council plans to review the upkeep of all its river crossings next year, including the Harwick bridge, and will hold an open meeting for cyclists, bus firms and the owners of heavy lorries.",
    "the upkeep of the Harwick bridge is due for a council review next year",
  ],
];

export const FACTS = Object.entries({ yes: YES, no: NO, beside: BESIDE }).flatMap(([side, pairs]) =>
  pairs.map(([passage = "", claim = ""]) => ({ side, passage, claim })),
);
export type Fact = (typeof FACTS)[number];

/** A number from 0 to 1 that depends only on its arguments. */
export const chance = (...seed: unknown[]) => Number.parseInt(hashOf(seed).slice(0, 8), 16) / 2 ** 32;

export const pick = <Item>(items: Item[], ...seed: unknown[]) => items[Math.floor(chance(seed) * items.length)] as Item;

const ENGLISH = [
  "The library,A choir,The school,Our allotment society,The museum,A bakery,The rowing club,The parish hall",
  "welcomed,thanked,invited,surprised,trained,photographed,recruited,entertained",
  "young readers,retired teachers,keen gardeners,visiting painters,new volunteers,local historians,nurses",
  "during the autumn fair,after a wet weekend,before the harvest supper,at its yearly dinner,on market day",
];
const KOREAN = [
  "도서관은,합창단은,초등학교는,박물관은,동네 빵집은,조정 동호회는,주민 센터는,청년회는",
  "가을 축제 기간에,비가 내린 주말에,추수 행사를 앞두고,연례 만찬에서,장날 아침에",
  "어린 독자들을,은퇴한 교사들을,방문한 화가들을,새 자원봉사자들을,향토 사학자들을,간호사들을",
  "환영했다,초대했다,교육했다,촬영했다,모집했다,격려했다",
];

/** Paragraphs of local news that bear on nothing, about `characters` long in all. */
export function filler(characters: number, seed: unknown, lang: "en" | "ko" = "en"): string[] {
  const slots = (lang === "ko" ? KOREAN : ENGLISH).map((slot) => slot.split(","));
  const paragraphs: string[] = [];
  for (let length = 0; length < characters; length += paragraphs.at(-1)?.length ?? 0) {
    const sentence = (index: number) => `${slots.map((slot) => pick(slot, seed, length, index, slot[0])).join(" ")}.`;
    paragraphs.push([0, 1, 2].map(sentence).join(" "));
  }
  return paragraphs;
}

export function htmlPage(title: string, paragraphs: string[]): string {
  const menu = Array.from({ length: 150 }, (_, index) => `<li><a href="/section/${index}">Section ${index}</a></li>`);
  const body = paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join("\n");
  return `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title></head><body><nav><ul>${menu.join("")}</ul></nav><article>${body}</article></body></html>`;
}
