import { term } from "../text.ts";
import { all, child, childValue, type Element, isOn } from "./xml.ts";

/** An Office equation on one line, such as `(a+b)/2` or `x^2`. */
export function equation(element: Element | undefined): string {
  if (!element || element.name.endsWith("Pr") || element.name === "del") return "";
  const part = (name: string) => equation(child(element, name));
  const setting = (name: string) => childValue(element, `${element.name}Pr`, name);
  const script = (sign: string, name: string) => part(name) && sign + term(part(name));
  const each = (name: string) => element.children.filter((other) => other.name === name).map(equation);
  const scripts = () => script("_", "sub") + script("^", "sup");
  switch (element.name) {
    case "r":
      return isOn(
        child(
          element.children.findLast(({ name }) => name === "rPr"),
          "strike",
        ),
      )
        ? ""
        : all(element, "t")
            .map(({ text }) => text)
            .join("");
    case "f":
      // The space keeps 1½ from becoming 11/2.
      return ` ${term(part("num").trim())}${setting("type") === "noBar" ? " choose " : "/"}${term(part("den").trim())} `;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return `${term(part("e"))}${scripts()} `;
    case "sPre":
      return `${scripts()} ${part("e")}`;
    case "rad":
      return `${part("deg") ? ` root${term(part("deg"))}` : "√"}(${part("e")})`;
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "d":
      return (
        (setting("begChr") ?? "(") +
        each("e")
          .join(setting("sepChr") ?? "|")
          .trim() +
        (setting("endChr") ?? ")")
      );
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
    case "limUpp":
      return `${part("e")}${script(element.name === "limLow" ? "_" : "^", "lim")} `;
    case "acc":
      return part("e") + (setting("chr") ?? "\u0302");
    case "bar":
      return `${term(part("e"))}\u0305`;
    case "m":
      return `[${each("mr").join("; ")}]`;
    case "mr":
      return each("e").join(", ");
    case "eqArr":
      return each("e").join("; ");
    case "oMathPara":
      return each("oMath").join("; ");
    case "oMath":
      return element.children.map(equation).join("").trim();
    default:
      return element.children.map(equation).join("");
  }
}
