/** Stands in for a reply that the provider withheld, so that the cause and the cost are both kept. */
export function withheld(reason: string): string {
  return `[withheld by the provider: ${reason}]`;
}

export function reasonWithheld(text: string): string | undefined {
  return /^\[withheld by the provider: (.*)\]$/s.exec(text)?.[1];
}
