// A learner's work, kept in localStorage under one key for each exercise.

/**
 * @typedef {object} Work
 * @property {string | null} script null until it is edited
 * @property {string | null} checked the script as it was last checked
 * @property {number} hintsTaken
 * @property {string[]} backups what each reset replaced, oldest first
 */

/** What storage refused, so that the page goes on working. @type {Map<string, Work>} */
const unsaved = new Map();

/** @param {string} name */
const keyOf = (name) => `sbatchlint:exercise:${name}`;
/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/** @param {string} name */
function readStored(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} name @returns {Work} */
export function loadWork(name) {
  const { script, checked, hintsTaken, backups } = unsaved.get(name) ?? readStored(name);
  return {
    script: isText(script) ? script : null,
    checked: isText(checked) ? checked : null,
    hintsTaken: Number.isInteger(hintsTaken) ? hintsTaken : 0,
    backups: Array.isArray(backups) ? backups.filter(isText) : [],
  };
}

/** Whether the change will survive a reload. @param {string} name @param {Partial<Work>} change */
export function saveWork(name, change) {
  const work = { ...loadWork(name), ...change };
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(work));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, work);
    return false;
  }
}

/** Calls back when work may have changed in another tab, or on a page visited since. @param {() => void} listener */
export function onWorkChangedElsewhere(listener) {
  addEventListener("storage", listener);
  addEventListener("pageshow", (event) => event.persisted && listener());
}
