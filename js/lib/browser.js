import { platform } from "./browser-platform.js";
import { calls } from "./calls.js";

export { RequestError } from "./calls.js";

export const { solve, review, stats, puzzles, reply, attempt, board, picture, configure } =
  calls(platform);
