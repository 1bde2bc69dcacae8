// The editor for programs and proofs.

import { html } from "../dom.js";
import { EditorView, bracketMatching, defaultKeymap, history, historyKeymap, indentUnit, indentWithTab, keymap, lineNumbers } from "../vendor/codemirror.js";

const THEME = EditorView.theme({
  "&": { border: "1px solid color-mix(in srgb, var(--muted) 50%, transparent)", borderRadius: "6px", overflow: "hidden" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "1px" },
  ".cm-scroller": { font: "0.88rem/1.45 var(--mono)", maxHeight: "60vh" },
  ".cm-content": { minHeight: "var(--height, 6.5rem)", caretColor: "var(--ink) !important" },
  ".cm-gutters": { minHeight: "var(--height, 6.5rem)", border: "none !important", background: "var(--wash) !important", color: "var(--muted) !important" },
});

/** Tab indents, and Escape and then Tab leaves. Ctrl+Enter calls `onSubmit`. */
export function editor(label, text, onChange, onSubmit) {
  const element = html("div", { class: "editor" });
  // Only in a shadow root does CodeMirror style itself with no inline <style>, which the pages' policy forbids.
  const root = element.attachShadow({ mode: "open" });
  const submit = { key: "Mod-Enter", run: () => (onSubmit(), true) };
  const view = new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      THEME,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      indentUnit.of("    "),
      keymap.of([submit, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  // A key that is held down must not spend one probe after another.
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.stopPropagation(), true);
  return { element, write: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }) };
}
