// What the pages use of CodeMirror.

export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
export { bracketMatching, indentUnit } from "@codemirror/language";
export { EditorView, keymap, lineNumbers } from "@codemirror/view";
