export const ROBOT_NAME = "Colosseum";

export function userAgent(contact = ""): string {
  const printable = contact.replace(/[^ -~]|[()]/g, "").trim();
  return `${ROBOT_NAME}/0.1 (${printable || "fact-checking reader"})`;
}
