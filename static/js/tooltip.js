/* Vega's own tooltip writes HTML and injects styles; this one does neither. */
/* global element */
/* exported showTooltip, hideTooltip */

const tooltip = element("div", { className: "tooltip", hidden: true });

function showTooltip(text, x, y) {
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  if (!tooltip.isConnected) document.body.append(tooltip);
  const { width, height } = tooltip.getBoundingClientRect();
  const room = document.documentElement.clientWidth - width - 4;
  const above = y - height - 12;
  tooltip.style.left = `${Math.max(4, Math.min(x + 12, room))}px`;
  tooltip.style.top = `${above > 0 ? above : y + 18}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}
