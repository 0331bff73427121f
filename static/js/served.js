/* Under `serve`: sends changes to the preview, and shows a rebuilt site at once. */
/* global one, element */
/* exported post */

const STATE_POLL_MS = 700;
let hasBegunReloading = false;

/** A change and the poll both learn of a rebuild, and a second reload would abort the first. */
function reloadPage() {
  if (!hasBegunReloading) location.reload();
  hasBegunReloading = true;
}

/** Never rejects. After a change that was saved the page reloads, once its caller has had its turn. */
async function post(path, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    const answer = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    const message = await answer.text();
    if (answer.ok) setTimeout(reloadPage);
    return { ok: answer.ok, message };
  } catch {
    return { ok: false, message: "The preview has stopped. Start shvis-report serve again." };
  }
}

async function followRebuilds() {
  const notice = element("p", { className: "warning", role: "alert", hidden: true });
  one("main").prepend(notice);
  for (let shown; ; await new Promise((wake) => setTimeout(wake, STATE_POLL_MS))) {
    const state = await fetch("/_state").then((answer) => answer.json(), () => null);
    const problem = state ? state.problem : "The preview has stopped, so this page no longer updates.";
    Object.assign(notice, { hidden: !problem, textContent: problem });
    if (!state) return;
    shown ??= state.build;
    if (state.build !== shown) return reloadPage();
  }
}

if (document.body.dataset.medium === "served") followRebuilds();
