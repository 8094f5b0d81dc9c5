import { readFileSync } from "node:fs";
import { marked } from "marked";

/** The code blocks of one language in a Markdown file, named by its path in the repository. */
export function examplesIn(path, language) {
  const markdown = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  return marked.lexer(markdown).flatMap(({ type, lang, text }) => (type === "code" && lang === language ? text : []));
}

/** The settings of a strict consumer that has no types for Node, and that checks its libraries' types too. */
export const CONSUMER_TSCONFIG = {
  compilerOptions: { target: "es2023", module: "nodenext", strict: true, skipLibCheck: false, types: [] },
};
