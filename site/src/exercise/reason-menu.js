import { field, select } from "../common/dom.js";

const reasonComment = /^#[ \t]*reason:(.*)$/im;

/**
 * A menu that writes the script's `# reason:` comment. The comment is the answer: the grader reads only the script.
 * @param {import("./grading.js").Exercise["reasons"]} reasons
 * @param {import("../common/editor.js").Editor} editor
 */
export function reasonMenu(reasons, editor) {
  const labelled = reasons.map(({ key, text }) => [key, `${key}: ${text.replaceAll("`", "")}`]);
  const menu = select([["", "Not chosen"], .../** @type {[string, string][]} */ (labelled)]);
  menu.addEventListener("change", () => {
    const comment = `# reason: ${menu.value}`.trimEnd();
    const { text } = editor;
    editor.text = reasonComment.test(text)
      ? text.replace(reasonComment, () => comment)
      : `${text.trimEnd()}\n${comment}\n`;
  });
  function followScript() {
    const written = editor.text.match(reasonComment)?.[1].trim().toLowerCase();
    menu.value = reasons.find(({ key }) => key === written)?.key ?? "";
  }
  followScript();
  return { element: field("Your reason", menu), followScript };
}
