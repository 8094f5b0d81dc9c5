// The peers, each with its own defaults, and the replies that take it down its usual path to consensus.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Speaker } from "./backends.ts";
import { MODELS } from "./meter.ts";
import { FACTS } from "./story.ts";

/** The turn of Colosseum's whose length a peer's reply is given. */
export type Like = "draft" | "attack" | "defence" | "vote" | "judge";

export interface Peer {
  /** On PyPI. */
  name: string;
  imports: string;
  /** Debates `question` between `models`, and sets `agreed`. */
  program: string;
  env(baseUrl: string, home: string): Record<string, string>;
  files?(baseUrl: string): Record<string, string>;
  turns: [prompt: RegExp, like: Like, reply: (prose: string) => string][];
}

const NO_KEY = "no-key-is-needed-on-loopback";
const plain = (prose: string) => prose;

export const PEERS: Peer[] = [
  {
    name: "quorum-cli",
    imports: "import asyncio; from quorum.team import FourPhaseConsensusTeam",
    program: `
async def last(): return [message async for message in FourPhaseConsensusTeam(models).run_stream(question)][-1]
agreed = asyncio.run(last()).consensus == "YES"`,
    env: (baseUrl) => ({
      CUSTOM_BASE_URL: baseUrl,
      CUSTOM_MODELS: MODELS.join(","),
      CUSTOM_API_KEY: NO_KEY,
      OLLAMA_BASE_URL: baseUrl,
      QUORUM_MODEL_TIMEOUT: "600",
    }),
    turns: [
      [/PHASE 1 - /, "draft", plain],
      [/PHASE 2 - /, "attack", (prose) => `AGREEMENTS: ${prose}\nDISAGREEMENTS: None.\nMISSING: The date.`],
      [/PHASE 3 - /, "attack", plain],
      [/State your final position/, "defence", (prose) => `POSITION: ${prose}\nCONFIDENCE: HIGH`],
      [/You are synthesizing/, "judge", (prose) => `CONSENSUS: YES\n\nSYNTHESIS:\n${prose}\n\nDIFFERENCES: None.`],
    ],
  },
  {
    name: "aragora-debate",
    imports: "import asyncio, openai; from aragora_debate import Debate, create_agent",
    program: `
debate = Debate(question)
for model in models: debate.add_agent(create_agent("openai", name=model, model=model))
agreed = asyncio.run(debate.run()).consensus_reached`,
    env: (baseUrl) => ({ OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: NO_KEY }),
    turns: [
      [/thoughtful debater/, "draft", plain],
      [
        /critical reviewer/,
        "attack",
        (reasoning) => JSON.stringify({ issues: ["It gives no date."], suggestions: [], severity: 2, reasoning }),
      ],
      [/You are a judge/, "vote", (reasoning) => JSON.stringify({ choice: MODELS[0], confidence: 0.9, reasoning })],
    ],
  },
  {
    name: "llm-consortium",
    // On import it opens a log in a folder that it does not make.
    imports: `import click, os; os.makedirs(click.get_app_dir("io.datasette.llm"))
from llm_consortium.orchestrator import create_consortium`,
    program: `
agreed = create_consortium(models, arbiter=models[0]).orchestrate(question)["synthesis"].get("confidence", 0) >= 0.8`,
    env: (baseUrl, home) => ({ LLM_USER_PATH: home, OPENAI_BASE_URL: baseUrl }),
    files: (baseUrl) => ({
      "extra-openai-models.yaml": JSON.stringify(
        MODELS.map((id) => ({ model_id: id, model_name: id, api_base: baseUrl, can_stream: false })),
      ),
    }),
    turns: [
      [
        /<arbiter_prompt>/,
        "judge",
        (prose) =>
          `<synthesis>${prose}</synthesis><confidence>0.9</confidence><needs_iteration>false</needs_iteration>`,
      ],
      [/Harwick/, "draft", (prose) => `<answer>${prose}</answer><confidence>0.9</confidence>`],
    ],
  },
];

const WORDS = FACTS.filter(({ side }) => side === "yes").flatMap(({ passage }) => passage.split(" "));

/** Pads each reply with prose until, format and all, it has the tokens of the turn that it is like. */
export function peerSpeaker({ name, turns }: Peer, tokensOf: (like: Like) => number): Speaker {
  return ({ messages }) => {
    const [, like, reply] = turns.find(([prompt]) => prompt.test(messages[0]?.content ?? "")) ?? [];
    if (!like || !reply) throw new Error(`${name} sent a prompt that the benchmark does not know.`);
    let prose = "Yes.";
    for (let index = 0; countTokens(reply(prose)) < tokensOf(like); index++) prose += ` ${WORDS[index % WORDS.length]}`;
    return reply(prose);
  };
}
