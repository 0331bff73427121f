/* A figure as a file: light, at its own size, and with the caption and keys that its spec carries. */
/* global element, embed, saveFile */
/* exported saveFigure */

async function saveFigure(figure, format) {
  await figure.work;
  const { page } = figure;
  const spec = figure.filled();
  const { over, keys } = spec.usermeta;
  const captioned = {
    ...spec,
    ...over,
    height: Math.min(figure.feed.tallest ?? Infinity, figure.feed.savedHeight ?? spec.height),
    layer: [{ layer: spec.layer }, ...keys],
    params: [...spec.params, { name: "source", value: page.source }],
  };
  const view = await embed(element("div"), captioned, page.themes.light, "canvas");
  const picture =
    format === "svg"
      ? new Blob([await view.toSVG()], { type: "image/svg+xml" })
      : await view.toCanvas(2).then((canvas) => new Promise((done) => canvas.toBlob(done)));
  view.finalize();
  saveFile(`${page.id}-${figure.name}.${format}`, picture);
}
