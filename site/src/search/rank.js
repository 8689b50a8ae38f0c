/** @typedef {{title: string, url: string, text: string}} Page */

const titleWeight = 10;
const excerptBefore = 60;
const excerptLength = 220;

/** @param {string} query */
export function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/** 0 unless the page has every word. @param {Page} page @param {string[]} words */
function relevance(page, words) {
  const title = page.title.toLowerCase();
  const text = page.text.toLowerCase();
  /** @param {string} word */
  const score = (word) => (title.includes(word) ? titleWeight : 0) + Math.log2(text.split(word).length);
  const scores = words.map(score);
  if (scores.includes(0)) return 0;
  const phrase = words.join(" ");
  return scores.reduce((sum, each) => sum + each, 0) + 2 * score(phrase) + (title === phrase ? 2 * titleWeight : 0);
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
  const lower = text.toLowerCase();
  const hit = [words.join(" "), ...words].map((word) => lower.indexOf(word)).find((at) => at >= 0) ?? 0;
  const start = hit > excerptBefore ? text.lastIndexOf(" ", hit - excerptBefore) + 1 : 0;
  const end = text.indexOf(" ", start + excerptLength);
  return (start > 0 ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}
