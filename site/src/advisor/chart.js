import { element } from "../common/dom.js";

/** @typedef {{need_mb: number, with_headroom_mb: number, cards: {name: string, label: string, memory_mb: number | null}[]}} Chart */

/** @param {number} megabytes */
export function gigabytes(megabytes) {
  return `${Number((megabytes / 1024).toFixed(1))} GB`;
}

/** The need, drawn as a bar over each card's memory, all to one scale. @param {Chart} chart */
export function memoryChart({ need_mb, with_headroom_mb, cards }) {
  const sized = cards.flatMap(({ memory_mb, ...card }) => (memory_mb ? [{ ...card, memory_mb }] : []));
  sized.sort((one, other) => one.memory_mb - other.memory_mb);
  const scale = Math.max(with_headroom_mb, ...sized.map((card) => card.memory_mb));

  /** @param {string} kind @param {number} megabytes */
  function bar(kind, megabytes) {
    const drawn = element("span", { class: `bar-${kind}` });
    drawn.style.width = `${(100 * megabytes) / scale}%`;
    return drawn;
  }
  const rows = sized.map(({ name, label, memory_mb }) => {
    const spare = memory_mb - need_mb;
    const margin = `${gigabytes(Math.abs(spare))} ${spare < 0 ? "short" : "to spare"}`;
    return element(
      "li",
      { class: spare < 0 ? "too-small" : "" },
      element("span", {}, element("b", {}, gigabytes(memory_mb)), ` ${label} `, element("code", {}, name)),
      element("span", { class: "margin" }, margin),
      element(
        "span",
        { class: "bars" },
        bar("card", memory_mb),
        bar("headroom", with_headroom_mb),
        bar("need", need_mb),
      ),
    );
  });
  /** @param {string} kind @param {string} text */
  const key = (kind, text) => element("span", {}, element("span", { class: `swatch bar-${kind}` }), text);
  return element(
    "figure",
    { class: "memory-chart" },
    element(
      "figcaption",
      {},
      key("need", `Need: ${gigabytes(need_mb)}`),
      key("headroom", `With headroom: ${gigabytes(with_headroom_mb)}`),
      key("card", "One card's memory"),
    ),
    element("ul", {}, ...rows),
  );
}
