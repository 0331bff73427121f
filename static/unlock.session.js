/* Keeps the reader's key from page to page and tab to tab, until any tab locks.

A tab that is away hears no message, and no other tab can clear its session. So a session holds the key
only masked with a secret that all tabs share, and locking replaces that secret. */
/* exported session, bytes, base64 */

const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const base64 = (buffer) => btoa(String.fromCharCode(...new Uint8Array(buffer)));

const session = (() => {
  const KEY = `shvis-key ${new URL(".", location).pathname}`;
  const MASK = `${KEY} mask`;
  const otherTabs = new BroadcastChannel(KEY);
  let mask; // the one under which this tab began
  let masked = null; // the key, while this tab is unlocked
  let closing = false;
  let onOffer = null;

  /** A browser that blocks storage asks every time. */
  function withStorage(use) {
    try {
      return use();
    } catch {
      return undefined;
    }
  }

  const newMask = () => (localStorage[MASK] = base64(crypto.getRandomValues(new Uint8Array(32))));
  const currentMask = () => withStorage(() => localStorage[MASK] ?? newMask());
  const isLocked = () => closing || currentMask() !== mask;

  /** Masks a key, or unmasks one. */
  function flipped(key) {
    const pad = bytes(mask);
    return base64(bytes(key).map((byte, place) => byte ^ pad[place]));
  }

  /** What is shown goes at once, since the reload may be slow or may fail. */
  function blank() {
    [closing, masked] = [true, null];
    document.title = "Private pages";
    document.body.replaceChildren();
  }

  function close() {
    withStorage(() => [sessionStorage, localStorage].forEach((storage) => storage.removeItem(KEY)));
    blank();
    location.reload();
  }

  function check() {
    if (!masked || !isLocked()) return;
    blank();
    location.reload();
  }

  otherTabs.onmessage = ({ data }) => {
    if (data.lock) close();
    else if (data.ask && masked && !isLocked()) otherTabs.postMessage({ masked });
    else if (data.masked) onOffer?.(data.masked);
  };

  /** A link opened in a new tab starts with no session, so it asks the tabs that are unlocked. */
  function offered() {
    return new Promise((resolve) => {
      onOffer = resolve;
      otherTabs.postMessage({ ask: true });
      setTimeout(resolve, 200);
    });
  }

  return {
    /** From here on, a lock in any tab cancels whatever this one is opening. */
    begin: () => (mask = currentMask()),

    /** The keys that this browser may still have, the nearest first. */
    async *keys() {
      if (!mask) return;
      if (sessionStorage[KEY]) yield flipped(sessionStorage[KEY]);
      if (localStorage[KEY]) yield localStorage[KEY];
      const offer = await offered();
      if (offer) yield flipped(offer);
    },

    /** Call before showing anything, and again after each wait. */
    stillOpen() {
      if (isLocked() && !closing) close();
      return !closing;
    },

    keep(key, remember) {
      if (!mask) return;
      masked = sessionStorage[KEY] = flipped(key);
      if (remember) localStorage[KEY] = key;
    },

    /** Call again when a report has taken over the document, which removes every listener. */
    watch() {
      addEventListener("storage", check);
      document.addEventListener("visibilitychange", check);
      // Back may restore a page whole, however long ago it was left. It must begin again instead.
      addEventListener("pagehide", ({ persisted }) => persisted && blank());
      addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    },

    lock() {
      withStorage(newMask);
      otherTabs.postMessage({ lock: true });
      close();
    },
  };
})();
