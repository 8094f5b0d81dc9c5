/** The cached tokens are parts of `inputTokens`. */
export type Price = (usage: {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
}) => number;

/** A model's price and context size from the bundled table; both are undefined for a model that it lacks. */
export async function priceList(providerId: string, model: string) {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const sample = calcPrice({ input_tokens: 1000, output_tokens: 1000 }, model, { providerId });
  const price: Price = ({ inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 }) => {
    const usage = {
      // The table refuses cached tokens that outnumber the prompt's.
      input_tokens: Math.max(inputTokens, cacheReadTokens + cacheWriteTokens),
      output_tokens: outputTokens,
      cache_read_tokens: cacheReadTokens,
      cache_write_tokens: cacheWriteTokens,
    };
    return (calcPrice(usage, model, { providerId }) as NonNullable<typeof sample>).total_price;
  };
  // An entry with no prices sums to zero, which is unknown and not free.
  return { price: sample?.total_price ? price : undefined, contextTokens: sample?.model.context_window };
}
