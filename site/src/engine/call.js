/**
 * Passes a request to the WebAssembly module. It throws if the module crashes.
 * @param {import("./sbatchlint.mjs").Linter} linter
 * @param {unknown} request
 * @returns {unknown}
 */
export function call(linter, request) {
  const text = linter.stringToNewUTF8(JSON.stringify(request, withWholeCharacters));
  const reply = linter.UTF8ToString(linter._sbatchlint_ask(text));
  linter._free(text);
  return JSON.parse(reply);
}

/**
 * Half of a surrogate pair has no UTF-8 form. Its replacement is as long, so columns stay right.
 * @param {string} _key
 * @param {unknown} value
 */
function withWholeCharacters(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}
