/* A table whose headings sort it. A cell's data-value, where it has one, is what counts. */
/* global one, all, element, onPageStart */

function wireSorting(table) {
  const headings = all("thead th", table);
  headings.forEach((heading, column) => {
    const valueOf = ({ cells: { [column]: cell } }) =>
      "value" in cell.dataset ? parseFloat(cell.dataset.value) : (one("input", cell)?.value ?? cell.textContent);
    const sort = () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      // What is unknown goes last either way.
      const compare = (a, b) =>
        typeof a === "number" ? isNaN(a) - isNaN(b) || direction * (a - b) || 0 : direction * a.localeCompare(b);
      table.tBodies[0].append(...all("tbody tr", table).sort((a, b) => compare(valueOf(a), valueOf(b))));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
    };
    heading.replaceChildren(element("button", { type: "button", onclick: sort }, ...heading.childNodes));
  });
}

onPageStart.push(() => all("table[data-sortable]").forEach(wireSorting));
