// The code's own checks of a claim against its passages.
export { nearlySameText } from "./copies.ts";
export { checkFigures } from "./figure-check.ts";
export { flipsComparison, unstatedNumbers } from "./figures.ts";
export { plainText } from "./normal.ts";
export { quotesWholeSentence } from "./sentences.ts";
