export interface FoundObjects {
  /** The outermost `{…}` spans that lie outside the model's thinking. They may still need repair. */
  objects: string[];
  /** What surrounds them, thinking left out. */
  prose: string;
  /** An object or a thought was opened and never closed. */
  unfinished: boolean;
}

/** One pass over a reply. Tags count only between objects, so `</think>` inside a JSON string stays text. */
export function findObjects(text: string): FoundObjects {
  const landmark = /<(\/?)(think(?:ing)?)>|\{(?=\s*(?:["'“}]|\/[/*]|\w+\s*:|$))/g;
  let objects: string[] = [];
  let prose = "";
  let position = 0;
  for (let match = landmark.exec(text); match; match = landmark.exec(text)) {
    const [found, closing, tag] = match;
    prose += text.slice(position, match.index);
    if (closing) {
      // Some chat templates open the thought themselves, so all that came before was thinking.
      objects = [];
      prose = "";
      position = match.index + found.length;
    } else {
      position = tag ? endOfThought(text, match.index, tag) : endOfObject(text, match.index);
      if (position < 0) return afterStrayBrace(text) ?? { objects, prose, unfinished: true };
      if (!tag) objects.push(text.slice(match.index, position));
    }
    landmark.lastIndex = position;
  }
  return { objects, prose: prose + text.slice(position), unfinished: false };
}

/** A thought that the template opened may hold an unbalanced brace; the answer then follows its closing tag. */
function afterStrayBrace(text: string): FoundObjects | undefined {
  const close = text.lastIndexOf("</think>");
  if (close < 0 || /^\s*(```\w*\s*)?[{<]/.test(text)) return undefined;
  return findObjects(text.slice(close + "</think>".length));
}

function endOfThought(text: string, start: number, tag: string): number {
  const close = text.indexOf(`</${tag}>`, start);
  return close < 0 ? -1 : close + `</${tag}>`.length;
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quote: string | null = null;
  let previous = "";
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (quote) {
      if (character === "\\") index++;
      else if (character === quote) quote = null;
    } else if (character === '"' || (character === "'" && "{[,:".includes(previous))) quote = character;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
    if (character > " ") previous = character;
  }
  return -1;
}
