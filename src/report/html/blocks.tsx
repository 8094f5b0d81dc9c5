import type { ComponentChildren } from "preact";
import type { Block, Inline, Table } from "../document.ts";
import { inert, inertCode } from "../inert.ts";
import { Drawing } from "./chart.tsx";
import { Line, Section, useWhenOpened } from "./pieces.tsx";

function drawLines(lines: Inline[]) {
  return lines.map((text, index) => (
    <p key={index}>
      <Line text={text} />
    </p>
  ));
}

function drawCode(text: string) {
  const lines = inertCode(text);
  const isDiff = lines.some((line) => line.startsWith("@@ -")) || lines.every((line) => /^(?:[-+ ]|$)/.test(line));
  const kindOf = (line: string) =>
    isDiff && !/^(?:---|\+{3}) /.test(line) ? { "+": "added", "-": "removed" }[line.charAt(0)] : undefined;
  return (
    <pre class="code">
      {lines.map((line, index) => (
        <span key={index} class={kindOf(line)}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

/** Each cell carries its column's name, for a screen too narrow for columns. */
function drawTable({ head, rows }: Table) {
  return (
    <table>
      <thead>
        <tr>
          {head.map((name, column) => (
            <th key={column} scope="col">
              {inert(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {row.map((cell, column) => (
              <td key={column} data-label={inert(head[column] ?? "")}>
                {drawLines(cell)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Fold({ summary, blocks }: { summary: Inline; blocks: Block[] }) {
  const [isFilled, fill] = useWhenOpened();
  return (
    <details onToggle={fill}>
      <summary>
        <Line text={summary} />
      </summary>
      {isFilled && <Blocks of={blocks} />}
    </details>
  );
}

function draw(block: Block): ComponentChildren {
  switch (block.type) {
    case "title":
    case "heading":
    case "subheading":
    case "paragraph":
    case "quotation": {
      const Element = block.type === "paragraph" ? "p" : block.type === "quotation" ? "blockquote" : "h3";
      return (
        <Element
          class={("look" in block && block.look) || undefined}
          dir={Element === "blockquote" ? "auto" : undefined}
        >
          <Line text={block.text} />
        </Element>
      );
    }
    case "code":
      return drawCode(block.text);
    case "table":
      return drawTable(block);
    case "fields":
      return (
        <dl class="fields">
          {block.fields.map(({ label, lines, look }, index) => (
            <div key={index} class={look}>
              <dt>{label}</dt>
              <dd>{drawLines(lines)}</dd>
            </div>
          ))}
        </dl>
      );
    case "list":
      return (
        <ul class={block.look}>
          {block.items.map(({ marker, blocks, look, id }, index) => (
            <li key={index} class={look} id={id} data-marker={marker}>
              <Blocks of={blocks} />
            </li>
          ))}
        </ul>
      );
    case "group":
      return <div class={block.look}>{block.blocks.map(draw)}</div>;
    case "fold":
      return <Fold {...block} />;
    case "chart":
      return [
        <Drawing key="drawing" chart={block} />,
        draw({ type: "fold", summary: block.tableName, blocks: block.table }),
      ];
    case "section":
      return (
        <Section {...block} key={block.id}>
          <Blocks of={block.blocks} />
        </Section>
      );
  }
}

export function Blocks({ of }: { of: Block[] }) {
  return <>{of.map(draw)}</>;
}
