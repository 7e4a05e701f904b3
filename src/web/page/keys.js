// Keyboard shortcuts, and one action for one press however long or hasty it is.

/** The attribute of a control, or of its container, that acts again on every repeat. */
export const REPEATS = { "data-repeats": true };

/** The same, for a repeat too slow to be the second half of a double click. */
export const REPEATS_SLOWLY = { "data-repeats-slowly": true };

/** Browsers count clicks half a second apart as double, which is time enough to see a reply. */
const DOUBLE_CLICK_MILLISECONDS = 250;

const TEXT_FIELDS = "textarea, select, input:not([type=checkbox], [type=radio])";

/** @param {EventTarget | null} target @param {string} selector */
const isWithin = (target, selector) => target instanceof Element && target.closest(selector);

/** @param {EventTarget | null} target */
const actsOnce = (target) => isWithin(target, "button, a") && !isWithin(target, "[data-repeats]");

/**
 * Drops the second click of a double click, and the repeats of a held Enter. By then the first may
 * have put another control in that place, so this is done once for the whole page.
 */
export function ignoreRepeats() {
  const drop = (/** @type {Event} */ event, /** @type {boolean} */ isRepeat) => {
    if (!isRepeat || !actsOnce(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  let lastClick = -Infinity;
  const click = (/** @type {MouseEvent} */ event) => {
    const isSlow = event.timeStamp - lastClick >= DOUBLE_CLICK_MILLISECONDS;
    lastClick = event.timeStamp;
    drop(event, event.detail > 1 && !(isSlow && isWithin(event.target, "[data-repeats-slowly]")));
  };
  document.addEventListener("click", click, true);
  document.addEventListener("keydown", (e) => drop(e, e.repeat && e.key === "Enter"), true);
}

/**
 * Presses a button when its key is typed outside a text field.
 * @param {Record<string, HTMLElement>} buttons @param {AbortSignal} signal
 */
export function shortcuts(buttons, signal) {
  for (const [key, target] of Object.entries(buttons)) {
    target.ariaKeyShortcuts = key;
    target.title = `Key: ${key.toUpperCase()}`;
  }
  const press = (/** @type {KeyboardEvent} */ event) => {
    const target = buttons[event.key.toLowerCase()];
    if (isWithin(event.target, TEXT_FIELDS) || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (!(event.repeat && actsOnce(target))) target?.click();
  };
  document.addEventListener("keydown", press, { signal });
}
