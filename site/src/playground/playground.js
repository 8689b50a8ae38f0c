import { builtInClusters, ClusterPicker } from "../common/cluster-picker.js";
import { copyText } from "../common/copy.js";
import { button, element, failure, field, fill, select, statusLine } from "../common/dom.js";
import { Editor } from "../common/editor.js";
import { findingList, lint, tally } from "../common/findings.js";
import { liveView, request } from "../common/requests.js";
import { readFragment, shareLink } from "../common/share-link.js";
import { examples } from "./examples.js";
import { overviewList } from "./overview.js";

/** @import { Draft } from "../common/share-link.js" */
/** @import { Finding, Fix } from "../common/findings.js" */

const largestFile = 1 << 20;
/** @type {[string, string][]} */
const noClusterChoices = [
  ["none", "No cluster"],
  ["", "As the script's comment says"],
];

class Playground {
  /** @type {ReturnType<typeof liveView>} */
  #live = liveView(
    () => this.#analyse(),
    (analysis) => this.#show(analysis),
    (error) => this.#showFailure(error),
  );
  #editor = new Editor({ text: "", label: "Job script", onChange: this.#live.afterPause });
  #picker;
  #notice = element("div", { class: "notice", role: "status" });
  #summary = statusLine();
  #findings = element("div");
  #overview = element("div");

  /** @param {HTMLElement} host @param {import("../common/cluster-picker.js").Cluster[]} clusters */
  constructor(host, clusters) {
    this.#picker = new ClusterPicker(clusters, noClusterChoices, this.#live.afterPause);
    this.#summary.tabIndex = -1;
    const share = button("Share link", () => this.#share());
    fill(
      host,
      element("div", { class: "toolbar" }, this.#picker.menuField, this.#exampleMenu(), ...this.#fileOpener(), share),
      this.#notice,
      this.#picker.profileField,
      element(
        "div",
        { class: "playground-panes" },
        this.#editor.element,
        element("section", { class: "findings-pane", "aria-label": "Findings" }, this.#summary, this.#findings),
        element("details", { open: "" }, element("summary", {}, "What the scheduler will see"), this.#overview),
      ),
    );
  }

  async start() {
    /** @type {Draft | undefined} */
    const kept = history.state?.draft;
    this.#load(kept ?? examples[0]);
    if (!kept) this.#loadFragment();
    addEventListener("hashchange", () => this.#loadFragment());
    await this.#live.now();
  }

  /** @returns {Draft} */
  get #draft() {
    return { script: this.#editor.text, cluster: this.#picker.value };
  }

  /** @param {Draft} draft */
  #load({ script, cluster }) {
    fill(this.#notice);
    this.#editor.text = script;
    if (!this.#picker.choose(cluster)) {
      this.#picker.choose("none");
      fill(this.#notice, failure(`There is no built-in cluster "${cluster}", so the script is checked without one.`));
    }
    this.#live.afterPause();
  }

  #loadFragment() {
    const shared = readFragment(location.hash);
    if (shared === "damaged") {
      fill(
        this.#notice,
        failure("This link is damaged or was cut short, so its script is not shown. Ask for it again."),
      );
    } else if (shared) {
      this.#load(shared);
    }
  }

  /** Keeps the draft for Back and Reload, and drops a fragment that no longer describes it. @param {Draft} draft */
  #remember(draft) {
    const shared = readFragment(location.hash);
    const outdated = shared && shared !== "damaged" && shareLink(shared) !== shareLink(draft);
    try {
      history.replaceState({ draft }, "", outdated ? location.pathname : location.href);
    } catch {
      // Browsers limit how often and how much a page may record. The next change tries again.
    }
  }

  async #analyse() {
    const draft = this.#draft;
    this.#remember(draft);
    if (!draft.script.trim()) throw new Error("Type or paste a job script, or pick an example.");
    const [findings, overview] = await Promise.all([
      lint(draft.script, draft.cluster),
      request({ command: "show", ...draft, format: "text" }),
    ]);
    return { script: draft.script, findings, overview: overview.text };
  }

  /** @param {{script: string, findings: Finding[], overview: string}} analysis */
  #show({ script, findings, overview }) {
    /** @param {Fix} chosen */
    const fix = (chosen) => {
      if (script !== this.#editor.text) return; // Its places are those of an older text.
      this.#editor.apply(chosen.edits);
      this.#summary.focus({ preventScroll: true }); // The button is about to go.
      this.#live.now();
    };
    this.#editor.underline(findings);
    fill(this.#summary, element("strong", { class: findings.length ? "" : "all-clear" }, tally(findings)));
    fill(this.#findings, findingList(findings, { reveal: (place) => this.#editor.reveal(place), fix }));
    fill(this.#overview, overviewList(overview));
  }

  /** @param {unknown} error */
  #showFailure(error) {
    this.#editor.underline([]);
    fill(this.#summary, element("strong", {}, "Not checked"), failure(error));
    fill(this.#findings);
    fill(this.#overview);
  }

  #exampleMenu() {
    const menu = select(examples.map(({ title }) => [title, title]));
    menu.prepend(element("option", { value: "", hidden: "" }, "Choose…"));
    menu.value = "";
    menu.addEventListener("change", () => this.#load(examples[menu.selectedIndex - 1]));
    this.#editor.element.addEventListener("focusin", () => (menu.value = ""));
    return field("Example", menu);
  }

  #fileOpener() {
    const input = element("input", { type: "file", hidden: "" });
    input.addEventListener("change", async () => {
      const file = input.files?.[0];
      if (file) await this.#open(file);
      input.value = "";
    });
    return [input, button("Open a file", () => input.click())];
  }

  /** @param {File} file */
  async #open(file) {
    if (file.size > largestFile) return fill(this.#notice, failure(`${file.name} is above 1 MiB: is it a job script?`));
    // file.text() would drop a byte order mark, which is a fault to report.
    const script = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
    this.#load({ ...this.#draft, script });
  }

  async #share() {
    const link = shareLink(this.#draft);
    const box = element("input", { type: "text", readonly: "" });
    box.value = link;
    const outcome = (await copyText(link)) ? "Link copied" : "Copy this link";
    fill(this.#notice, field(`${outcome}. The script is inside it, and is stored on no server.`, box));
    box.select();
  }
}

/** @param {HTMLElement} host */
export async function mount(host) {
  await new Playground(host, await builtInClusters()).start();
}
