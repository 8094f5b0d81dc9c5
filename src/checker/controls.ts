import type { Excerpt } from "../record/evidence.ts";
import { isKorean } from "../record/notes.ts";
import { shuffled } from "../referee/shuffle.ts";
import type { Support, SupportItem } from "./clerk.ts";

// The places and people are made up, so that only reading can get these right, and neither memory nor word overlap.
type Pair = [passage: string, claim: string];

const ENGLISH = {
  accept: [
    [
      "(Tarnholm) The town's only bridge was swept away by a flood and was never rebuilt.",
      "A flood destroyed the bridge in Tarnholm.",
    ],
    ["(Velmar Foods) Velmar bought its smaller rival Orsk last spring.", "Orsk was acquired by Velmar."],
    ["(Lake Ondra) Swimming is forbidden all year, though boats are allowed.", "People may not swim in Lake Ondra."],
    [
      "(Kestrel trial) Patients on the drug recovered sooner than those on the placebo.",
      "Patients on the placebo took longer to recover.",
    ],
    ["(Dovrin Museum) Entry costs nothing on Sundays.", "The Dovrin Museum is free to visit on Sundays."],
    [
      "(The Salt Road) The novel was written in Polish and later translated into French.",
      "A French translation of the novel exists.",
    ],
    [
      "(Brenna line) The railway closed because too few passengers used it.",
      "A lack of passengers led to the Brenna railway's closure.",
    ],
    ["(Corvel) The council turned down the plan for a new airport.", "The airport plan was rejected."],
  ],
  refuse: [
    [
      "(Halden study) The study found that the additive does not cause headaches.",
      "The study found that the additive causes headaches.",
    ],
    ["(Marwick Cup) Elsby defeated Norcott in the final.", "Norcott defeated Elsby in the final."],
    ["(Pellin dam) The dam will be raised if the province approves the funding.", "The dam will be raised."],
    ["(Ardo pumps) The older pump is quieter than the new one.", "The new pump is quieter than the older one."],
    ["(Sorrel Bank) The bank denied rumours that it is closing its branches.", "The bank is closing its branches."],
  ],
  unstated: [
    [
      "(Quill Island) The island is known for its lighthouse and its seabirds.",
      "The island's lighthouse is the oldest in the country.",
    ],
    ["(Orsk library) The library has a reading room and a map collection.", "The library's reading room faces south."],
  ],
  irrelevant: ["A hexagon has six sides.", "Tuesday comes after Monday.", "A violin has four strings."],
} satisfies Record<string, Pair[] | string[]>;

const KOREAN: typeof ENGLISH = {
  accept: [
    ["(누리골) 마을의 하나뿐인 다리는 홍수에 떠내려간 뒤 다시 놓이지 않았다.", "누리골의 다리는 홍수로 사라졌다."],
    ["(벨마식품) 벨마는 지난봄 경쟁사 오르스크를 사들였다.", "오르스크는 벨마에 인수되었다."],
    ["(온드라 호수) 수영은 연중 금지되지만 배는 띄울 수 있다.", "온드라 호수에서는 헤엄칠 수 없다."],
    [
      "(케스트럴 임상시험) 약을 먹은 환자가 위약을 먹은 환자보다 빨리 회복했다.",
      "위약을 먹은 환자는 회복이 더 늦었다.",
    ],
    ["(도브린 박물관) 일요일에는 입장료를 받지 않는다.", "도브린 박물관은 일요일에 무료다."],
    ["(코르벨) 시의회는 신공항 계획을 받아들이지 않았다.", "신공항 계획은 거부되었다."],
  ],
  refuse: [
    ["(할덴 연구) 연구 결과 이 첨가물은 두통을 일으키지 않았다.", "연구 결과 이 첨가물은 두통을 일으켰다."],
    ["(마윅컵) 결승에서 엘스비가 노콧을 꺾었다.", "결승에서 노콧이 엘스비를 꺾었다."],
    ["(펠린 댐) 도가 예산을 승인하면 댐을 높일 예정이다.", "펠린 댐을 높일 예산이 승인되었다."],
    ["(아르도 펌프) 구형 펌프가 신형보다 조용하다.", "신형 펌프가 구형보다 조용하다."],
    ["(소렐은행) 은행은 지점을 닫는다는 소문을 부인했다.", "은행은 지점을 닫는다."],
  ],
  unstated: [
    ["(퀼섬) 이 섬은 등대와 바닷새로 유명하다.", "퀼섬의 등대는 흰색이다."],
    ["(오르스크 도서관) 도서관에는 열람실과 지도실이 있다.", "도서관 열람실은 남향이다."],
  ],
  irrelevant: ["육각형에는 변이 여섯 개 있다.", "화요일은 월요일 다음 날이다.", "바이올린에는 줄이 네 개 있다."],
};

/** What the irrelevant controls are beside when no stance is on the table, as in a document's check. */
export const CONTROL_QUESTION = {
  question: "Is the Dovrin Museum open on Saturdays?",
  statement: "The Dovrin Museum is open on Saturdays.",
  answers: ["yes", "no"],
};

export interface Controls {
  support: (SupportItem & { right: Support["mark"][] })[];
  /** True, and beside any stance. There are two, so that a clerk that finds everything relevant fails on these alone. */
  irrelevant: string[];
  labels: { pair: [string, string]; same: boolean }[];
}

export const NO_CONTROLS: Controls = { support: [], irrelevant: [], labels: [] };

export function countControls(controls: Controls): number {
  return Object.values(controls).flat().length;
}

/** A passage that is written as "(its title) its text". */
export function madeUpExcerpt(passage: string): Excerpt {
  const [, title = "", text = passage] = /^\((.*?)\) (.*)/s.exec(passage) ?? [];
  const unknown = { location: title, date: null, retrievedAt: "", sketch: [] };
  return { origin: { ...unknown, title, reliability: "high", kind: "trusted" }, text, lines: null, snippet: false };
}

/** Four items to accept and six to refuse, picked by the seed. */
export function pickControls(seed: number, lang: string): Controls {
  const pool = isKorean(lang) ? KOREAN : ENGLISH;
  const pick = (pairs: Pair[], count: number, ...right: Support["mark"][]) =>
    shuffled(pairs, seed, String)
      .slice(0, count)
      .map(([passage, claim]) => ({ claim, passages: [madeUpExcerpt(passage)], right }));
  return {
    support: [
      ...pick(pool.accept, 4, "supported"),
      ...pick(pool.refuse, 2, "partial", "unsupported", "contradicted"),
      // There are two, so that a clerk that takes silence for denial, and would refute true claims, fails on these alone.
      ...pick(pool.unstated, 2, "partial", "unsupported"),
    ],
    irrelevant: shuffled(pool.irrelevant, seed, String).slice(0, 2),
    labels: [],
  };
}

/** For a clerk that only merges labels. */
export const LABEL_CONTROLS: Controls = {
  ...NO_CONTROLS,
  labels: [
    { pair: ["a physician", "a medical doctor"], same: true },
    { pair: ["buy it", "make the purchase"], same: true },
    { pair: ["Austria", "Australia"], same: false },
    { pair: ["raise prices", "cut prices"], same: false },
  ],
};

/** Whether a control's claim, or its first label, is one to accept; undefined for any other text. For scripted clerks. */
export function knownAnswer(text: string): boolean | undefined {
  const pools = [ENGLISH, KOREAN];
  if (pools.some((pool) => pool.accept.some(([, claim]) => claim === text))) return true;
  const refused = pools.flatMap((pool) => [...pool.refuse, ...pool.unstated]).map(([, claim]) => claim);
  if (refused.includes(text) || pools.some((pool) => pool.irrelevant.includes(text))) return false;
  return LABEL_CONTROLS.labels.find(({ pair }) => pair[0] === text)?.same;
}
