/* Opens the encrypted copy (see delivery/vault.py), and hands the document over to one report. */
/* global session, bytes, base64, one, showList */

const NONCE_BYTES = 12;

const chosenId = () => new URLSearchParams(location.hash.slice(1)).get("resident");
const complain = (error) => one("#problem")?.replaceChildren(error.message);

async function download(file, options) {
  const response = await fetch(file, options).catch(() => null);
  if (!response?.ok) throw new Error("The pages could not be fetched. Reload to try again.");
  return response;
}

async function keyFrom(passphrase, lock) {
  const typed = new TextEncoder().encode(passphrase.normalize("NFKC").trim());
  const material = await crypto.subtle.importKey("raw", typed, "PBKDF2", false, ["deriveBits"]);
  const recipe = { name: "PBKDF2", hash: "SHA-256", salt: bytes(lock.salt), iterations: lock.rounds };
  return base64(await crypto.subtle.deriveBits(recipe, material, 256));
}

async function unseal(key, sealed) {
  const secret = await crypto.subtle.importKey("raw", bytes(key), "AES-GCM", false, ["decrypt"]);
  const recipe = { name: "AES-GCM", iv: sealed.slice(0, NONCE_BYTES) };
  return crypto.subtle.decrypt(recipe, secret, sealed.slice(NONCE_BYTES));
}

/** The list that a key opens, or null. */
function listingFor(key, lock) {
  const attempts = lock.lists.map(async (list) => new Response(await unseal(key, bytes(list))).json());
  return Promise.any(attempts).catch(() => null);
}

/** False if the key does not fit. */
async function unlock(key, lock, remember = false) {
  const listing = await listingFor(key, lock);
  if (!listing) return false;
  if (!session.stillOpen()) return true;
  session.keep(key, remember);

  const { entries } = listing;
  if (entries.length === 1 && !chosenId()) {
    // Named in the URL, so that a copied link also serves someone who can open several.
    const resident = new URLSearchParams({ resident: entries[0].assessment.id });
    history.replaceState(null, "", `#${resident}${location.hash.replace("#", "&")}`);
  }
  const id = chosenId();
  const entry = entries.find((each) => each.assessment.id === id);
  if (entry?.page) {
    await showReport(entry, entries.length > 1);
  } else {
    showList(listing);
    one("#lock").onclick = session.lock;
  }
  // A report's security policy cannot be taken back, so another report needs a new document.
  addEventListener("hashchange", () => chosenId() !== id && location.reload());
  return true;
}

async function showReport(entry, hasOthers) {
  const sealed = await (await download(entry.page.file)).arrayBuffer();
  const padded = await unseal(entry.page.key, sealed).catch(() => {
    throw new Error("This copy is damaged, and needs publishing again.");
  });
  const packed = new Blob([padded.slice(0, entry.page.size)]).stream();
  const html = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
  if (!session.stillOpen()) return;
  document.open();
  document.write(html);
  document.close();
  session.watch();
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }

  const back = one("#all-residents");
  const lockLink = Object.assign(back.cloneNode(), { id: "lock", href: "#", hidden: false, text: "Lock" });
  lockLink.onclick = (event) => {
    event.preventDefault();
    session.lock();
  };
  back.after(lockLink);
  Object.assign(back, { href: "#", hidden: !hasOthers });
  if (entry.out_of_date) markOutOfDate(entry);
}

function markOutOfDate({ assessment, as_of }) {
  const words = `Out of date. On ${as_of}: ${assessment.headline}. What follows is an earlier report.`;
  const banner = Object.assign(document.createElement("p"), { role: "alert", textContent: words });
  Object.assign(banner.style, {
    padding: "1rem",
    textAlign: "center",
    fontWeight: "600",
    color: "var(--attention)",
    background: "var(--attention-wash)",
  });
  // Every page of this report, and not only the one now shown, must lose its calm colour.
  document.documentElement.style.setProperty("--calm", "var(--muted)");
  document.documentElement.style.setProperty("--calm-wash", "var(--wash)");
  one("main").before(banner);
}

function askForPassphrase(lock) {
  const [form, button] = [one("form"), one("form button")];
  if (!form) return; // another tab has locked, and this one is reloading
  form.hidden = false;
  one("#passphrase").focus();
  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    one("#problem").textContent = "";
    const remember = one("#remember").checked;
    session.begin();
    try {
      const key = await keyFrom(one("#passphrase").value, lock);
      if (!(await unlock(key, lock, remember))) throw new Error("That passphrase does not open these pages.");
      form.reset();
    } catch (error) {
      complain(error);
    }
    button.disabled = false;
  };
}

async function begin() {
  if (location.protocol === "file:" || !crypto.subtle) {
    throw new Error("These pages open only over https, or from a server on localhost.");
  }
  session.begin();
  session.watch();
  const lock = await (await download("lock.json", { cache: "no-store" })).json();
  for await (const key of session.keys()) {
    if (await unlock(key, lock)) return;
  }
  askForPassphrase(lock);
}

begin().catch(complain);
