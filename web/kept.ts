// What the browser holds on to across a reload. Where it refuses to store anything, the page works without.
import { useEffect, useState } from "preact/hooks";

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Small fields, stored as they change. Changing them to null goes back to `initial`. With no key, nothing is stored. */
export function useKept<Fields extends object>(key: string | null, initial: Fields) {
  const [changed, setChanged] = useState<Partial<Fields>>(
    () => attempt(() => JSON.parse((key && localStorage.getItem(key)) ?? "{}")) ?? {},
  );
  const change = (fields: Partial<Fields> | null) =>
    setChanged((before) => {
      const after = fields ? { ...before, ...fields } : {};
      if (key)
        attempt(() => (fields ? localStorage.setItem(key, JSON.stringify(after)) : localStorage.removeItem(key)));
      return after;
    });
  return [{ ...initial, ...changed }, change] as const;
}

async function onShelf<Result>(work: (shelf: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  const opening = indexedDB.open("colosseum");
  opening.onupgradeneeded = () => opening.result.createObjectStore("lists");
  await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
  const transaction = opening.result.transaction("lists", "readwrite");
  const request = work(transaction.objectStore("lists"));
  opening.result.close();
  await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
  return request.result;
}

/** A list that may be too large for `localStorage`. It is null until it has been read. */
export function useKeptList<Item>(key: string | null, unstored: Item[] = []) {
  const [items, setItems] = useState(key ? null : unstored);
  useEffect(() => {
    if (!key) return;
    onShelf<Item[] | undefined>((shelf) => shelf.get(key)).then(
      (kept) => setItems(kept ?? []),
      () => setItems([]),
    );
  }, [key]);
  const replace = async (next: Item[]) => {
    if (key) await onShelf((shelf) => shelf.put(next, key)).catch(() => {});
    setItems(next);
  };
  return [items, replace] as const;
}

export async function forget(key: string): Promise<void> {
  attempt(() => localStorage.removeItem(key));
  await onShelf((shelf) => shelf.delete(key)).catch(() => {});
}
