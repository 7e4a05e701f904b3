// Shows the view that the address names.

/** @import {Visit} from "./dom.js" */
import { isRefusal } from "./api.js";
import { Message, box, element, fill, note } from "./dom.js";
import { showExplorer } from "./explore.js";
import { showGame } from "./game.js";
import { ignoreRepeats } from "./keys.js";
import { showLobby } from "./lobby.js";
import { showPlayers } from "./players.js";
import { showPuzzles } from "./puzzles.js";
import { showStatistics } from "./statistics.js";
import { connect } from "./transport.js";

/** @type {Map<string, (visit: Visit) => Promise<void>>} */
const VIEWS = new Map([
  ["play", (visit) => (visit.id ? showGame(visit) : showLobby(visit))],
  ["puzzles", showPuzzles],
  ["explore", showExplorer],
  ["statistics", showStatistics],
  ["players", showPlayers],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {{view: string, end: AbortController,
 *   follow?: (query: URLSearchParams) => Promise<unknown>}} */
let stay = { view: "", end: new AbortController() };

function readAddress() {
  const [, name, id = "", query] = location.hash.match(/^#\/(\w+)\/?(\d+)?\??(.*)/) ?? [];
  return { view: VIEWS.has(name) ? name : "play", id, query: new URLSearchParams(query) };
}

async function route() {
  const connecting = connect();
  if (connecting) await connecting;
  const { view, id, query } = readAddress();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href")?.split("?")[0] === `#/${view}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · linesum`;
  }
  stay.end.abort();
  stay = { view, end: new AbortController() };
  const [root, problem, { signal }] = [box("view"), new Message(), stay.end];
  fill(main, problem.element, root);
  /** @type {Visit} */
  const visit = { root, id, query, signal, follow: (handler) => (stay.follow = handler) };
  const show = async () => {
    try {
      await VIEWS.get(view)?.(visit);
    } catch (error) {
      if (!isRefusal(error, 401)) throw error;
      fill(root, keyless(error.message));
    }
  };
  await problem.guard(show, route);
  if (!root.hasChildNodes()) fill(root, element("a", { href: `#/${view}` }, "Start afresh"));
}

/** What stands in for a view that needs the key. @param {string} advice */
function keyless(advice) {
  const link = (/** @type {string} */ name) =>
    element("a", { href: `#/${name.toLowerCase()}` }, name);
  return box(
    "stack",
    element("h1", {}, "Open the link from the terminal"),
    element("p", {}, advice),
    note(link("Puzzles"), ", ", link("Explore"), " and ", link("Statistics"), " work without it."),
  );
}

window.addEventListener("hashchange", ({ newURL }) => {
  // The event comes late, and an answer that has arrived meanwhile may have written its own address.
  history.replaceState(null, "", newURL);
  const { view, query } = readAddress();
  if (view === stay.view && stay.follow) {
    // What is on show must not stay under an address that it does not answer.
    return stay.follow(query).catch((error) => (error.name === "AbortError" ? undefined : route()));
  }
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
document.body.classList.toggle("embedded", new URLSearchParams(location.search).has("embed"));
ignoreRepeats();
route();
