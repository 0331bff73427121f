/* Small helpers. The build joins these files into one script, in the order of pages/assets.py. */
/* exported one, all, element, onPageStart, saveFile, isoDate, dayNumber */

const DAY_MS = 86400000;

/** Functions to run each time that a page is shown, which in the single file is more than once. */
const onPageStart = [];

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Strings among the children become text nodes, so users' text stays text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Both work in UTC, so the reader's zone cannot move a date.
const isoDate = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);
const dayNumber = (iso) => Math.floor(Date.parse(iso) / DAY_MS);
