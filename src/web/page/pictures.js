// Saving what is on show as a picture.

import * as api from "./api.js";
import { Message, announce, button, download, enable } from "./dom.js";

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
        download(`${name}.svg`, "image/svg+xml", svg);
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
