// The server's key. It arrives in the link that `linesum serve` prints, and the browser keeps it
// in local storage, which no other port of this host can read.

/** For a browser that stores nothing, the key lasts as long as the page. */
let unstored = "";

/** The header that carries a key. @param {string} [key] @returns {Record<string, string>} */
export function authorization(key = keptKey()) {
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** Whether the address carries a key. */
export const isKeyOffered = () => location.hash.startsWith("#key=");

/** Takes the key out of the address, where it would be seen, bookmarked and sent to others. */
export async function takeKey() {
  const [offer, view = "/play"] = location.hash.slice(1).split("#");
  history.replaceState(null, "", `#${view}`);
  const key = new URLSearchParams(offer).get("key") ?? "";
  // An outdated link must not displace a key that works.
  const answer = await fetch("/api/games?limit=1", { headers: authorization(key) }).catch(() => {});
  if (!keptKey() || (answer && answer.status !== 401)) keep(key);
}

function keptKey() {
  try {
    return unstored || (localStorage.getItem("key") ?? "");
  } catch {
    return "";
  }
}

/** @param {string} key */
function keep(key) {
  if (!/^[ -~]+$/.test(key)) return;
  try {
    localStorage.setItem("key", key);
  } catch {
    unstored = key;
  }
}
