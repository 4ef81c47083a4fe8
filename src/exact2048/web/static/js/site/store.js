// The library's file in the browser's storage (IndexedDB), in blocks, so that a move writes only the few that it changed.
//
// Each write gives the file a new `stamp`, and goes through only if the stamp is still the one that its writer knows.
// So a tab that is out of date cannot overwrite another's moves, and no tab has to hold a lock.

import { answer, Database } from "../database.js";

export const BLOCK_BYTES = 4096;
const EMPTY = { stamp: "", size: 0 };
const database = new Database("exact2048-library", { state: {}, blocks: { keyPath: "index" } });

/** The file's `bytes`, and its `stamp`. */
export const loadFile = () => database.transact("readonly", async (states, blocks) => {
  const { stamp, size } = (await answer(states.get(0))) ?? EMPTY;
  const file = new Uint8Array(size);
  for (const { index, bytes } of await answer(blocks.getAll())) if (index * BLOCK_BYTES < size) file.set(bytes, index * BLOCK_BYTES);
  return { stamp, bytes: file };
});

/**
 * Write `changed`, a list of {index, bytes}, all or nothing. Gives the new stamp once they are on disk, or null if
 * the file is no longer the one with `stamp`.
 */
export const saveFile = (stamp, changed, size) => database.transact(changed.length ? "readwrite" : "readonly", async (states, blocks) => {
  const before = (await answer(states.get(0))) ?? EMPTY;
  if (before.stamp !== stamp) return null;
  if (!changed.length) return stamp;
  for (const block of changed) blocks.put(block);
  if (size < before.size) blocks.delete(IDBKeyRange.lowerBound(Math.ceil(size / BLOCK_BYTES)));
  const after = { stamp: crypto.getRandomValues(new Uint32Array(4)).join(), size };
  states.put(after, 0);
  return after.stamp;
});
