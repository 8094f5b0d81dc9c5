import { useEffect, useState } from "preact/hooks";

/** Something that the user sets off: whether it is under way, and what went wrong. */
export function useAction() {
  const [{ busy, error }, setProgress] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const act = async (work: () => Promise<unknown>) => {
    setProgress({ busy: true });
    await work().then(
      () => setProgress({ busy: false }),
      (error) => setProgress({ busy: false, error }),
    );
  };
  return { busy, error, act };
}

/** Loads when `key` changes, and again every `everyMs` while the page is in view. The last value stays meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, key = "", everyMs?: number) {
  const [result, setResult] = useState<{ value?: Value; error?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    const refresh = () =>
      load().then(
        (value) => isWanted && setResult({ value }),
        (error) => isWanted && setResult(({ value }) => ({ value, error })),
      );
    refresh();
    const timer = everyMs && setInterval(() => document.hidden || refresh(), everyMs);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [key, everyMs]);
  return result;
}

/** The browser looks for the address's fragment before the content has arrived. */
export function useFragment(isReady: boolean): void {
  useEffect(() => {
    const target = isReady ? document.getElementById(location.hash.slice(1)) : null;
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  }, [isReady]);
}
