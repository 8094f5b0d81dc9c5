import { type Seat, wholePrompt } from "./agent.ts";

/** A command from the user's config: the prompt goes to its standard input, and its output is the reply. */
export function commandSeat(name: string, args: string[]): Seat {
  return {
    destination: `your command ${name}`,
    family: name,
    contextTokens: 32_000,
    spendsKey: false,
    takes: { schema: false, temperature: false },
    invoke: (call) => ({ args, input: wholePrompt(call) }),
    read: ({ stdout }) => ({ text: stdout }),
  };
}
