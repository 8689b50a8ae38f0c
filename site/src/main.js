// Loaded by every page. A widget's code, and with it the editor and the engine, is fetched only when it is needed.
import { addCopyButton } from "./common/copy.js";
import { element, failure } from "./common/dom.js";

/** @type {Record<string, () => Promise<{mount: (host: HTMLElement) => Promise<void>}>>} */
const widgets = {
  advisor: () => import("./advisor/advisor.js"),
  exercise: () => import("./exercise/exercise.js"),
  playground: () => import("./playground/playground.js"),
  progress: () => import("./exercise/progress.js"),
  search: () => import("./search/search.js"),
};

/** @param {HTMLElement} host */
async function start(host) {
  if (host.dataset.state) return;
  host.dataset.state = "loading";
  try {
    const widget = await widgets[host.dataset.widget ?? ""]();
    await widget.mount(host);
    host.dataset.state = "ready";
  } catch (error) {
    host.dataset.state = "failed";
    host.prepend(
      element("div", { role: "alert" }, failure(error, "This part of the page did not load. Try reloading.")),
    );
  }
}

const viewport = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) if (entry.isIntersecting) start(/** @type {HTMLElement} */ (entry.target));
  },
  { rootMargin: "200px" },
);

for (const block of document.querySelectorAll("pre")) addCopyButton(block);
for (const host of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-widget]"))) {
  viewport.observe(host);
  host.parentElement?.addEventListener("focusin", () => start(host), { once: true });
}
