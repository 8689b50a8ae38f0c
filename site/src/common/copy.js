import { button, element } from "./dom.js";

const confirmationMs = 2000;

/** Whether the text reached the clipboard, which a browser may refuse. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Wraps a block, where it stands, with a button that copies it. @param {HTMLPreElement} block */
export function addCopyButton(block) {
  const copy = button("Copy", onClick, { class: "copy-button", "aria-live": "polite" });
  async function onClick() {
    const copied = await copyText(block.textContent ?? "");
    if (!copied) getSelection()?.selectAllChildren(block);
    copy.textContent = copied ? "Copied" : "Selected: copy it by hand";
    setTimeout(() => (copy.textContent = "Copy"), confirmationMs);
  }
  const wrapper = element("div", { class: "copyable" });
  block.replaceWith(wrapper);
  wrapper.append(block, copy);
  return wrapper;
}

/** @param {string} text */
export function codeBlock(text) {
  return addCopyButton(element("pre", { tabindex: "0" }, element("code", {}, text)));
}
