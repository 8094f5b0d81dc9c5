import { useEffect, useRef, useState } from "preact/hooks";
import { PROFILES } from "../src/protocols/registry.ts";
import type { Level } from "../src/record/parts.ts";
import { Line, Section, Tag } from "../src/report/html/pieces.tsx";
import { inert } from "../src/report/inert.ts";
import { levelSpan } from "../src/report/sections/pieces.ts";
import { api, runPath, type Summary } from "./api.ts";
import { Problem } from "./problem.tsx";
import { useTexts } from "./texts.ts";
import { useFragment, useLoaded } from "./work.ts";

const PAGE = 20;
const REFRESH_MS = 3000;
const STATUS_TONES = {
  queued: "plain",
  running: "good",
  interrupted: "warn",
  failed: "bad",
  finished: "plain",
} as const;

/** The newest pages, read afresh so that a run which is added or deleted meanwhile leaves no gap. */
async function newest(search: string, pages: number): Promise<{ runs: Summary[]; hasMore: boolean }> {
  const runs: Summary[] = [];
  let hasMore = true;
  while (hasMore && runs.length < pages * PAGE) {
    const before = runs.at(-1)?.id;
    const page = await api.list({ limit: `${PAGE + 1}`, ...(search && { search }), ...(before && { before }) });
    runs.push(...page.slice(0, PAGE));
    hasMore = page.length > PAGE;
  }
  return { runs, hasMore };
}

function Standing({ run }: { run: Summary }) {
  const { texts, words } = useTexts();
  if (!run.confidence) return <Tag tone={STATUS_TONES[run.status]}>{texts.history.status[run.status]}</Tag>;
  if (!PROFILES[run.protocol].searches) return <Tag tone="warn">{words.trust.unchecked}</Tag>;
  const level = run.confidence as Level;
  return (
    <span class="standing">
      <Line
        text={levelSpan(level, level, {
          ...words,
          level: { ...words.level, [level]: texts.history.confidence(words.level[level]) },
        })}
      />
    </span>
  );
}

function Row({ run }: { run: Summary }) {
  const { lang, words, wordsOf } = useTexts();
  const when = new Date(run.createdAt).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });
  const doubt =
    run.confidence !== null &&
    PROFILES[run.protocol].searches &&
    (run.outcome === "conditional" || run.outcome === "unverified") &&
    words.open[run.outcome].title;
  return (
    <li>
      <a href={runPath(run.id)} dir="auto">
        {inert(run.protocol === "check" ? run.question.replace(/^Check:/, `${wordsOf("check").name}:`) : run.question)}
      </a>
      <Standing run={run} />
      {run.answer && <p dir="auto">{inert(run.answer)}</p>}
      <span class="small faint">{[wordsOf(run.protocol).name, doubt, when].filter(Boolean).join(" · ")}</span>
    </li>
  );
}

export function History() {
  const texts = useTexts().texts.history;
  // Kept in the browser's history, so that Back returns to the same results.
  const [{ search, pages }, setView] = useState<{ search: string; pages: number }>(
    history.state ?? { search: "", pages: 1 },
  );
  const show = (view: { search: string; pages: number }) => {
    history.replaceState(view, "");
    setView(view);
  };
  const list = useRef<HTMLUListElement>(null);
  const nextInFocus = useRef(0);
  const { value, error } = useLoaded(() => newest(search.trim(), pages), `${pages} ${search}`, REFRESH_MS);
  useFragment(value !== undefined);
  // The button may be gone once the older runs are there, so the focus goes to the first of them.
  useEffect(() => {
    const link = nextInFocus.current > 0 && list.current?.children[nextInFocus.current]?.querySelector("a");
    if (!link) return;
    link.focus();
    nextInFocus.current = 0;
  }, [value]);
  const showOlder = () => {
    nextInFocus.current = value?.runs.length ?? 0;
    show({ search, pages: pages + 1 });
  };
  const isEmpty = value?.runs.length === 0;
  return (
    <Section id="history" title={texts.title} note={texts.note}>
      <input
        type="search"
        aria-label={texts.search}
        placeholder={texts.search}
        value={search}
        onInput={({ currentTarget }) => show({ search: currentTarget.value, pages: 1 })}
      />
      <Problem error={error} />
      <p class="faint" role="status">
        {isEmpty && (search ? texts.noMatch : texts.empty)}
      </p>
      <ul class="history" ref={list}>
        {value?.runs.map((run) => (
          <Row key={run.id} run={run} />
        ))}
      </ul>
      {value?.hasMore && (
        <button type="button" class="button" onClick={showOlder}>
          {texts.older}
        </button>
      )}
    </Section>
  );
}
