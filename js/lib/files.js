// Bundlers find the files to copy by this very form of address.

/** The small one reads, draws and stores any game, and searches those of up to 12 cells. */
export const MODULES = {
  small: new URL("./wasm/small_bg.wasm", import.meta.url),
  full: new URL("./wasm/full_bg.wasm", import.meta.url),
};

/** @type {Record<string, URL>} */
export const DATA = {
  "connect4.book": new URL("./data/connect4.book", import.meta.url),
  "gomoku.opening": new URL("./data/gomoku.opening", import.meta.url),
  "qubic.proof": new URL("./data/qubic.proof", import.meta.url),
};
