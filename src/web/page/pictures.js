// Saving what is on show as a picture. The server draws it.

import * as api from "./api.js";
import { Message, announce, button, element, enable } from "./dom.js";

/** Time enough for the browser to have read the file. */
const KEPT_MILLISECONDS = 60_000;

export class Download {
  button;
  problem = new Message();

  /**
   * @param {string} label @param {string} name The file's, without its ending.
   * @param {() => object | Promise<object>} answer What to draw, as the server gave it.
   * @param {AbortSignal} signal
   */
  constructor(label, name, answer, signal) {
    const save = async () => {
      enable(this.button, false);
      try {
        const { svg } = await api.picture(await answer(), signal);
        const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
        element("a", { href, download: `${name}.svg` }).click();
        setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
        announce(`Saved ${name}.svg.`);
      } finally {
        enable(this.button, true);
      }
    };
    /** @returns {Promise<void>} */
    const attempt = () => this.problem.guard(save, attempt);
    this.button = button(label, attempt);
  }
}
