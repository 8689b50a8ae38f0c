import { element } from "../common/dom.js";

/**
 * Lays out the text of `sbatchlint show`: after the path, rows of a label and a value, with further values below it.
 * @param {string} text
 */
export function overviewList(text) {
  const rows = text.split("\n").slice(1).filter(Boolean);
  const entries = rows.flatMap((row) => {
    const [, label, value = row.trim()] = row.match(/^ {2}(\S.*?) {2,}(.*)$/) ?? [];
    return [label && element("dt", {}, label), element("dd", {}, value)];
  });
  return element("dl", { class: "overview" }, ...entries);
}
