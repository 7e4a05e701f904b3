// The module calls `report` as it works, since nothing else runs on its thread meanwhile.

const MILLISECONDS_BETWEEN = 100;

let due = 0;
/** @type {(nodes: number) => void} */
let listener = () => {};

/** @param {(nodes: number) => void} listen */
export function watch(listen) {
  [listener, due] = [listen, performance.now() + MILLISECONDS_BETWEEN];
}

/** @param {number} nodes */
export function report(nodes) {
  const now = performance.now();
  if (now < due) return;
  due = now + MILLISECONDS_BETWEEN;
  listener(nodes);
}
