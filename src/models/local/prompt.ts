import type { ModelRequest } from "../model.ts";
import type { Library, LlamaModel, Token } from "./library.ts";

/** Lays out a request by the model's own chat template, with thinking off. The request's text is never markup. */
export function promptEncoder(
  library: Library,
  model: LlamaModel,
): (request: Pick<ModelRequest, "system" | "prompt">) => Token[] {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) throw new Error("it has no chat template, so it is not an instruction model");
  const wrapper = new library.JinjaTemplateChatWrapper({ template, reasoning: false, tokenizer: model.tokenizer });
  return ({ system, prompt }) =>
    wrapper
      .generateContextState({
        chatHistory: [
          { type: "system", text: system },
          { type: "user", text: prompt },
          { type: "model", response: [] },
        ],
      })
      .contextText.tokenize(model.tokenizer);
}
