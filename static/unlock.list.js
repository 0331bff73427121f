/* The published copy's list of residents, in the order given. It only compares the clock with each expiry. */
/* exported showList, one */

const one = (selector, root = document) => root.querySelector(selector);
const MOST_WITHOUT_SEARCH = 5;
const ALARMS = ["urgent", "check"];

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function showList({ entries, notices }) {
  const levels = JSON.parse(one("#list").dataset.levels);
  const rows = entries.map((entry) => rowFor(entry, levels[entry.assessment.attention]));
  one("ul").append(...rows.map((row) => row.item));
  one("#as-of").textContent = `As of ${entries[0].as_of}.`;
  for (const textContent of notices) {
    one("#notices").append(Object.assign(document.createElement("p"), { className: "banner", textContent }));
  }
  one("#search").hidden = rows.length <= MOST_WITHOUT_SEARCH;
  one("#search").oninput = ({ target }) => search(rows, target.value);

  markExpired(rows);
  setInterval(markExpired, 60000, rows);
  document.addEventListener("visibilitychange", () => markExpired(rows));
  one("#problem").textContent = "";
  one("form").hidden = true;
  one("#list").hidden = false;
}

function rowFor(entry, level) {
  const { id, name, attention, headline, reasons, last_recorded_sentence: last } = entry.assessment;
  const item = one("#entry").content.firstElementChild.cloneNode(true);
  const matters = reasons.filter((reason) => reason.attention !== "calm");
  const words = {
    "h2 a": name,
    "h2 small": entry.team,
    ".level": level,
    ".matter span": headline,
    ".matter small": matters.length > 1 ? `and ${matters.length - 1} more` : "",
    ".detail span": last,
    ".detail a": entry.phone && `Ring ${entry.phone}`,
  };
  for (const [selector, text] of Object.entries(words)) one(selector, item).textContent = text;
  item.className = attention;
  one(".new", item).hidden = !entry.is_new;
  if (entry.page) one("h2 a", item).href = `#${new URLSearchParams({ resident: id })}`;
  if (entry.phone) one(".detail a", item).href = `tel:${entry.phone.replace(/[^\d+]/g, "")}`;
  const text = [id, name, entry.team, level, headline, ...matters.map((reason) => reason.headline)].join(" ");
  return { entry, item, text: searchable(text) };
}

function markExpired(rows) {
  // With no zone configured an expiry has no offset, and is read in the reader's own.
  const expired = rows.filter(({ entry: { assessment } }) => assessment.expires && new Date(assessment.expires) < Date.now());
  for (const { entry, item } of expired) {
    one(".matter span", item).textContent = `On ${entry.as_of}: ${entry.assessment.headline}`;
    one(".new", item).hidden = one(".detail span", item).hidden = true;
    if (ALARMS.includes(entry.assessment.attention)) continue;
    item.className = "expired";
    one(".level", item).textContent = "Out of date";
  }
  if (expired.length) one("#expired")?.removeAttribute("hidden");
}

function search(rows, typed) {
  const words = searchable(typed).split(/\s+/).filter(Boolean);
  for (const { item, text } of rows) item.hidden = !words.every((word) => text.includes(word));
  const found = rows.filter(({ item }) => !item.hidden).length;
  one("#found").textContent = words.length ? `${found} of ${rows.length} residents` : "";
}
