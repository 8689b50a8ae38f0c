import { element, field, select } from "./dom.js";
import { request } from "./requests.js";

/** @typedef {{name: string, title: string, gpus: {name: string, label: string}[]}} Cluster */

const pasted = "(pasted)";

/** @returns {Promise<Cluster[]>} */
export async function builtInClusters() {
  return (await request({ command: "clusters" })).clusters;
}

/** A menu of clusters, and a box for a profile that shows when the menu asks for one. */
export class ClusterPicker {
  #menu;
  #profile = element("textarea", { rows: "8", spellcheck: "false", placeholder: 'format = 1\nname = "campus"' });

  /** @param {Cluster[]} clusters @param {[string, string][]} otherChoices @param {() => void} onChange */
  constructor(clusters, otherChoices, onChange) {
    const named = clusters.map(({ name, title }) => /** @type {[string, string]} */ ([name, title || name]));
    this.#menu = select([...named, ...otherChoices, [pasted, "Paste a profile…"]]);
    this.menuField = field("Cluster", this.#menu);
    this.profileField = field("Profile (TOML), as printed by sbatchlint cluster import", this.#profile);
    this.#showProfileIfChosen();
    this.#menu.addEventListener("change", () => {
      this.#showProfileIfChosen();
      onChange();
    });
    this.#profile.addEventListener("input", onChange);
  }

  /** What the engine takes as `cluster`. A profile always ends a line, so that it is never read as a name. */
  get value() {
    return this.#menu.value === pasted ? this.#profile.value.replace(/\n?$/, "\n") : this.#menu.value;
  }

  /** Selects a name or a profile, and says whether it is either. @param {string} cluster */
  choose(cluster) {
    const isProfile = /[\n=]/.test(cluster);
    const name = isProfile ? pasted : cluster.toLowerCase();
    if (![...this.#menu.options].some((option) => option.value === name)) return false;
    this.#menu.value = name;
    if (isProfile) this.#profile.value = cluster;
    this.#showProfileIfChosen();
    return true;
  }

  #showProfileIfChosen() {
    this.profileField.hidden = this.#menu.value !== pasted;
  }
}
