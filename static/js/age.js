/* How old the record is. Only the reader's browser knows today's date. */
/* global all, element, onPageStart */

const STALE_HOURS = 48;
const UNITS = [["year", 8766], ["month", 730.5], ["day", 24], ["hour", 1]];

function showAges() {
  const phrases = new Intl.RelativeTimeFormat("en-GB");
  for (const time of all("time[data-age]")) {
    // With no zone configured the time has no offset, and is read in the reader's own.
    const hours = (Date.now() - new Date(time.dateTime)) / 3600000;
    const [unit, size] = UNITS.find(([, size]) => hours >= 2 * size) ?? [];
    if (hours < 0) continue;
    const age = unit ? phrases.format(-Math.floor(hours / size), unit) : "in the last two hours";
    // A hub that has died must not leave a calm colour behind.
    if (hours >= STALE_HOURS) time.closest(".verdict").classList.replace("calm", "unknown");
    time.after(
      hours < STALE_HOURS
        ? ` (${age})`
        : element("span", { className: "stale" }, `That was ${age}. This report says nothing about the time since.`),
    );
  }
}

onPageStart.push(showAges);
