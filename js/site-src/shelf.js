// The players and games, as one text in the browser's IndexedDB.

const [STORE, KEY] = ["shelf", "games"];

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function open() {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("linesum", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

/**
 * Gives `work` the text, within one transaction, and waits until that is on the disk.
 * @template T @param {IDBTransactionMode} mode
 * @param {(text: string | undefined, store: IDBObjectStore) => T} work @returns {Promise<T>}
 */
async function transact(mode, work) {
  try {
    const transaction = (await open()).transaction(STORE, mode, { durability: "strict" });
    return await new Promise((resolve, reject) => {
      const store = transaction.objectStore(STORE);
      const request = store.get(KEY);
      request.onsuccess = () => {
        const result = work(request.result, store);
        transaction.oncomplete = () => resolve(result);
      };
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (cause) {
    database = undefined;
    throw new Error(`this browser cannot keep games here (${cause})`, { cause });
  }
}

export const read = () => transact("readonly", (text) => text);

/** Stores `after` if the text is still `before`, and says whether it was. @type {(before: string | undefined, after: string) => Promise<boolean>} */
export const replace = (before, after) =>
  transact("readwrite", (text, store) => text === before && Boolean(store.put(after, KEY)));
