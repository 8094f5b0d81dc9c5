import { Template } from "@huggingface/jinja";
import type { ModelRequest } from "../model.ts";
import type { Library, LlamaModel, Token } from "./library.ts";

type Texts = Pick<ModelRequest, "system" | "prompt">;

const GAP = "@@colosseum-gap@@";

/** Lays out a request by the model's own chat template, with thinking off. The request's text is never markup. */
export function promptEncoder({ LlamaText, SpecialTokensText }: Library, model: LlamaModel): (texts: Texts) => Token[] {
  const [head = "", middle = "", tail = ""] = markup(model);
  const { bos, shouldPrependBosToken } = model.tokens;
  return ({ system, prompt }) => {
    const tokens = LlamaText([
      new SpecialTokensText(head),
      system,
      new SpecialTokensText(middle),
      prompt,
      new SpecialTokensText(tail),
    ]).tokenize(model.tokenizer);
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  };
}

/** What the template puts before, between and after the two texts. */
function markup(model: LlamaModel): string[] {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  if (!source) throw new Error("it has no chat template, so it is not an instruction model");
  const template = new Template(source);
  const render = (...messages: { role: string; content: string }[]) =>
    template
      .render({
        messages,
        add_generation_prompt: true,
        enable_thinking: false,
        bos_token: model.tokens.bosString ?? "",
        eos_token: model.tokens.eosString ?? "",
      })
      .split(GAP);
  try {
    const parts = render({ role: "system", content: GAP }, { role: "user", content: GAP });
    if (parts.length === 3) return parts;
  } catch {
    // A template with no system role either raises an error or drops the message.
  }
  const parts = render({ role: "user", content: `${GAP}\n\n${GAP}` });
  if (parts.length !== 3) throw new Error("its chat template leaves out the user's message");
  return parts;
}
