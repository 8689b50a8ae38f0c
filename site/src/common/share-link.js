// A shared script lives in the fragment, which a browser never sends to the server.
import { siteUrl } from "./dom.js";

/** @typedef {{script: string, cluster: string}} Draft */

/** Half of a surrogate pair cannot be encoded. @param {string} text */
const encode = (text) => encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\uFFFD"));

/** @param {Draft} draft */
export function shareLink({ script, cluster }) {
  // Mail and chat programs end a link at some of the punctuation that encodeURIComponent leaves.
  const fragment = `script=${encode(script)}&cluster=${encode(cluster)}`.replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `${siteUrl("playground.html")}#${fragment}`;
}

/**
 * What a fragment shares, or null if it is an ordinary anchor.
 * @param {string} fragment with its #
 * @returns {Draft | "damaged" | null}
 */
export function readFragment(fragment) {
  const [script, cluster] = ["script", "cluster"].map((key) => fragment.match(`[#&]${key}=([^&]*)`)?.[1]);
  if (script === undefined) return cluster === undefined ? null : "damaged";
  try {
    return { script: decodeURIComponent(script), cluster: decodeURIComponent(cluster ?? "") };
  } catch {
    return "damaged";
  }
}
