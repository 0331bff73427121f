/* Marks whatever is past its expiry, which is all that the reader's clock decides. */
/* global all, onPageStart */

const CHECK_MS = 30000;

function markExpired() {
  for (const part of all("[data-expires]:not(.expired)")) {
    // With no zone configured the time has no offset, and is read in the reader's own.
    if (Date.now() >= new Date(part.dataset.expires)) part.classList.add("expired");
  }
}

onPageStart.push(markExpired);
// A timer set for the very moment would run late on a phone that slept in between.
setInterval(markExpired, CHECK_MS);
document.addEventListener("visibilitychange", markExpired);
addEventListener("beforeprint", markExpired);
