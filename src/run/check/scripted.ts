import { knownAnswer } from "../../protocols/clerk/controls.ts";
import type { Script, Turn } from "../scripted.ts";

const bare = (text: string) => text.toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
const withoutFigures = (text: string) => bare(text).replace(/\d[\d,.]*|\bnot /g, "");
const withoutGloss = (claim: string) => claim.replace(/ \([^()]* = [^()]*\)$/, "");
const lettered = (index: number) => String.fromCharCode(97 + index);

/** Every sentence but a question, as it is written. */
function claims({ prompt }: Turn) {
  const sentences = [...prompt.matchAll(/^(S\d+): (.*\.)$/gm)];
  return { claims: sentences.map(([, sentence, text]) => ({ sentence, text, topic: "" })) };
}

/** A passage supports what it contains, and contradicts what it would contain but for a number or a "not". */
function support({ prompt }: Turn) {
  const marks: Record<string, unknown> = {};
  for (const block of prompt.split(/\n\n(?=Passage)/).slice(1)) {
    const passages = block.replace(/\nclaim\d+:.*/s, "").split(/\n(?=Passage)/);
    for (const [, number, asked = ""] of block.matchAll(/^claim(\d+): (.*)$/gm)) {
      const claim = withoutGloss(asked);
      const basis = passages.flatMap((passage, index) => (bare(passage).includes(bare(claim)) ? lettered(index) : []));
      const differs = passages.some((passage) => withoutFigures(passage).includes(withoutFigures(claim)));
      const holds = knownAnswer(claim) ?? basis.length > 0;
      marks[`claim${number}`] = holds ? "supported" : differs ? "contradicted" : "unsupported";
      marks[`basis${number}`] = basis;
    }
  }
  return marks;
}

/** The sentence of the passages that the claim differs from. */
function correction({ prompt }: Turn) {
  const [passages = "", claim = ""] = [...prompt.matchAll(/<data kind="[a-z ]+">\n(.*?)\n<\/data>/gs)].map(
    ([, text]) => text,
  );
  const sentences = passages.split(/(?<=[.)]|-\d\d)\s+|\n/);
  return { correction: sentences.find((text) => withoutFigures(text).includes(withoutFigures(claim))) ?? claim };
}

/** A script for `scriptedModel` that can check a document, by reading literally. For tests. */
export function checkerScript(script: Script = {}): Script {
  return { stance: "true", ...script, replies: { claims, support, correction, ...script.replies } };
}
