// Posts one message when the linter has loaded, and one for each request: `{reply}`, or `{failure}` if it is unusable.
import { call } from "./call.js";
import loadLinter from "./sbatchlint.mjs";

/** @param {() => unknown} work */
async function post(work) {
  try {
    self.postMessage({ reply: await work() });
  } catch (error) {
    self.postMessage({ failure: error instanceof Error ? error.message : String(error) });
  }
}

post(async () => {
  const linter = await loadLinter();
  self.onmessage = ({ data }) => post(() => call(linter, data));
});
