import type { ComponentChildren } from "preact";
import { formatCost, formatDuration } from "../format.ts";
import { inert } from "../inert.ts";
import { StanceChart } from "./chart.tsx";
import { Details } from "./details.tsx";
import { CitationCards, Sources } from "./evidence.tsx";
import { Objection, Rulings } from "./jury.tsx";
import { Critiques, Drafts, FactBase } from "./opening.tsx";
import { Spoken, visible } from "./pieces.tsx";
import { Rounds } from "./rounds.tsx";
import { type Scene, SceneContext, useScene } from "./scene.ts";
import { Agreed, Findings, Unresolved, VerdictPanel, Warnings } from "./verdict.tsx";

const LONG_QUESTION = 140;

type Link = [id: string, title: string];

interface Props {
  scene: Scene;
  /** Controls under the question. */
  actions?: ComponentChildren;
  /** Sections to end with, and their places in the contents. */
  children?: ComponentChildren;
  links?: Link[];
}

export function SentTo({ scene: { state, words } }: { scene: Scene }) {
  const { text, queries } = state.setup.recipients;
  return (
    <p class="small faint">
      <strong>{words.textWentTo}</strong> {inert(text.join(", "))} · <strong>{words.queriesWentTo}</strong>{" "}
      {inert(queries.join(", ")) || words.nobody}
    </p>
  );
}

function Heading() {
  const scene = useScene();
  const { state, verdict, labels, words, live, spokenLang } = scene;
  const { question, today, follows, material, attachments } = state.setup;
  const about = [
    words.protocol[state.setup.protocol],
    inert(today),
    verdict && formatDuration(state.elapsedMs, labels),
    verdict && formatCost(state.usage, labels),
  ];
  const documents = [
    ...attachments.map((name) => `${name} (${labels.source.trusted})`),
    ...material.map(({ name }) => `${name} (${labels.source.material})`),
  ];
  return (
    <>
      <p class="small faint">{about.filter(Boolean).join(" · ")}</p>
      <h1 class={question.length > LONG_QUESTION ? "long" : undefined}>
        <bdi lang={spokenLang}>{visible(question)}</bdi>
      </h1>
      {follows && (
        <p class="small faint">
          <strong>{words.followsUp}</strong> <Spoken text={follows.question} />
        </p>
      )}
      {live && <SentTo scene={scene} />}
      {documents.length > 0 && (
        <p class="small faint">
          <strong>{words.documents}</strong> {inert(documents.join(", "))}
        </p>
      )}
    </>
  );
}

export function Stopped({ scene: { state, words } }: { scene: Scene }) {
  return (
    <div class={`notice stopped ${state.failure ? "bad" : "plain"}`}>
      <h2>{state.failure ? words.failed : words.interrupted}</h2>
      {state.failure && <p>{inert(state.failure)}</p>}
      <p class="faint">{words.noVerdict}</p>
    </div>
  );
}

function Contents({ more }: { more: Link[] }) {
  const { state, citations, labels, words } = useScene();
  const { section } = labels;
  const isPanel = state.setup.protocol === "panel";
  const links: (Link | false)[] = [
    state.rounds.length > 0 && ["stances", words.chart.title],
    ["drafts", isPanel ? section.proposals : section.drafts],
    state.critiques.length > 0 && ["critique", section.critique],
    !isPanel && state.round > 0 && ["round-1", section.rounds],
    state.conflicts.some(({ ruling }) => ruling) && ["rulings", section.rulings],
    state.objection !== null && ["objection", section.objection],
    citations.size > 0 && ["sources", labels.field.sources],
    ["details", isPanel ? section.details : words.details],
    ...more,
  ];
  return (
    <nav class="contents screen-only" aria-label={words.contents}>
      {links
        .filter((link) => link !== false)
        .map(([id, title]) => (
          <a key={id} href={`#${id}`}>
            {title}
          </a>
        ))}
    </nav>
  );
}

/** A run at any stage: the verdict first, if there is one, and then how it came about. */
export function Report({ scene, actions, children, links = [] }: Props) {
  const { state, verdict, live } = scene;
  return (
    <SceneContext.Provider value={scene}>
      <article class={live ? "report live" : "report"}>
        <header class="question">
          <Heading />
          {actions}
        </header>
        {state.status !== "finished" && !live && <Stopped scene={scene} />}
        <Warnings />
        {verdict && (
          <>
            <VerdictPanel verdict={verdict} />
            <Contents more={links} />
            <Findings verdict={verdict} />
            <Unresolved verdict={verdict} />
            <Agreed verdict={verdict} />
          </>
        )}
        <StanceChart />
        <FactBase />
        <Drafts />
        <Critiques />
        <Rounds />
        <Rulings />
        <Objection />
        <Sources />
        <Details />
        {children}
        <CitationCards />
      </article>
    </SceneContext.Provider>
  );
}
