/** @typedef {{title: string, url: string, text: string}} Page */

const titleWeight = 10;
const phraseWeight = 20;
const excerptBefore = 60;
const excerptLength = 220;

/** @param {string} query */
export function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Matches any of the words where a word starts, and captures it. @param {string[]} words */
export function anyOf(words) {
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(?<![a-z])(${escaped.join("|")})`, "gi");
}

/** @param {Page} page @param {string} word */
function weightOf(page, word) {
  const pattern = anyOf([word]);
  return (page.title.match(pattern) ? titleWeight : 0) + Math.log2(1 + (page.text.match(pattern)?.length ?? 0));
}

/** 0 unless the page has every word. The whole phrase counts for more. @param {Page} page @param {string[]} words */
function relevance(page, words) {
  const weights = words.map((word) => weightOf(page, word));
  if (weights.includes(0)) return 0;
  const phrase = words.join(" ");
  const wholeTitle = page.title.toLowerCase() === phrase ? titleWeight : 0;
  return weights.reduce((sum, each) => sum + each, 0) + phraseWeight * (weightOf(page, phrase) + wholeTitle);
}

/** The matching pages, best first. @param {Page[]} pages @param {string[]} words */
export function rank(pages, words) {
  return pages
    .map((page) => ({ page, score: relevance(page, words) }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score)
    .map(({ page }) => page);
}

/** The text around the phrase, or else the first word found. @param {string} text @param {string[]} words */
export function excerpt(text, words) {
  const hit = [words.join(" "), ...words].map((word) => text.search(anyOf([word]))).find((at) => at >= 0) ?? 0;
  const start = hit > excerptBefore ? text.lastIndexOf(" ", hit - excerptBefore) + 1 : 0;
  const end = text.indexOf(" ", start + excerptLength);
  return (start > 0 ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}
