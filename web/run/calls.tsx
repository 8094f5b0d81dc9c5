import { useState } from "preact/hooks";
import type { Called, Entry } from "../../src/record/events.ts";
import { formatDuration } from "../../src/report/format.ts";
import { Section, Tag } from "../../src/report/html/pieces.tsx";
import { inert, inertCode } from "../../src/report/inert.ts";
import { useTexts } from "../texts.ts";

function Raw({ name, text }: { name: string; text: string }) {
  return (
    <div class="raw">
      <h3 class="label">{name}</h3>
      <pre>{inertCode(text).join("\n")}</pre>
    </div>
  );
}

function Call({ call }: { call: Called }) {
  const { texts, labels } = useTexts();
  const names = texts.run.call;
  // Prompts are most of a journal, so they are drawn only when asked for.
  const [isOpen, setOpen] = useState(false);
  const tokens = call.replies.reduce((sum, reply) => sum + reply.inputTokens + reply.outputTokens, 0);
  const about = [inert(call.model), tokens > 0 && labels.amount.tokens(tokens), formatDuration(call.ms, labels)];
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{inert(call.key)}</code> {about.filter(Boolean).join(" · ")}{" "}
        {call.error && <Tag tone="bad">{names.failed}</Tag>}
      </summary>
      {isOpen && (
        <>
          {call.error && <p class="notice bad">{inert(call.error)}</p>}
          <Raw name={names.system} text={call.system} />
          <Raw name={names.prompt} text={call.prompt} />
          {call.replies.map(({ text, cutOff }, index) => (
            <Raw key={index} name={cutOff ? `${names.reply} (${names.cutOff})` : names.reply} text={text} />
          ))}
        </>
      )}
    </details>
  );
}

export function Calls({ entries }: { entries: Entry[] }) {
  const texts = useTexts().texts.run;
  const calls = entries.flatMap(({ seq, event }) => (event.type === "called" ? <Call key={seq} call={event} /> : []));
  if (calls.length === 0) return null;
  return (
    <Section id="prompts" title={texts.prompts} note={texts.promptsNote}>
      <div class="calls">{calls}</div>
    </Section>
  );
}
