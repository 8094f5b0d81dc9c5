// A program of its own, run by index-aside.ts with the data folder, the working folder and the sources.
import { openIndex } from "../evidence/documents/index.ts";

const [home = "", cwd = "", ...paths] = process.argv.slice(2);
(await openIndex(paths, { home, cwd, notify() {} })).close();
