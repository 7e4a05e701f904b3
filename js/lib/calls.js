// The package's functions, which differ only in their routes.

/** @import {Options} from "./index.js" */
/** @import {Platform} from "./engine.js" */
import { Engine } from "./engine.js";

export class RequestError extends Error {
  name = "RequestError";

  /** @param {{error: string, needs?: string, likely_game?: string}} refusal */
  constructor({ error, needs, likely_game }) {
    super(error);
    this.needs = needs;
    this.likely_game = likely_game;
  }
}

/** @param {Platform} platform */
export function calls(platform) {
  let engine = new Engine(platform);
  /** @type {(route: string) => (request?: object, options?: Options) => Promise<any>} */
  const call =
    (route) =>
    async (request = {}, { signal, onProgress } = {}) => {
      const asked = { method: "POST", path: `/api/${route}`, body: JSON.stringify(request) };
      const { status, json } = await engine.respond(asked, { signal, onProgress });
      const answer = JSON.parse(json);
      if (status === 200) return answer;
      throw status === 400 ? new RequestError(answer) : new Error(answer.error);
    };
  return {
    solve: call("solve"),
    review: call("review"),
    stats: call("stats"),
    puzzles: call("puzzles"),
    reply: call("reply"),
    attempt: call("attempt"),
    board: call("board"),
    picture: call("picture"),
    /** @param {{memory?: string | number}} settings */
    configure({ memory } = {}) {
      engine.close();
      engine = new Engine(platform, memory?.toString());
    },
  };
}
