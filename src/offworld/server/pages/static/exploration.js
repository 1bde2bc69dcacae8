// A person's desk in an alien world: an editor for probes, then the exam, with the notebook beside both.

import { card, hint, html, show } from "./dom.js";

export function desk(root, seat) {
  const [work, notebook] = [html("div", { class: "stack" }), html("div", { class: "stack" })];
  show(root, html("div", { class: "split even" }, work, notebook));
  let [state, chosenTask] = [null, seat.recall("task", null)];

  function editor(draft, label, submit) {
    const area = html("textarea", { class: "code", "data-draft": draft, rows: 14, spellcheck: "false", autocapitalize: "off", "aria-label": label });
    area.value = seat.recall(draft, "");
    area.addEventListener("input", () => seat.keep(draft, area.value));
    area.addEventListener("keydown", (event) => event.key === "Enter" && !event.repeat && (event.ctrlKey || event.metaKey) && submit());
    return area;
  }

  function round({ round: number, number: probe, probes_left, budget, more_to_show, told }) {
    const run = () => area.value.trim() && seat.call("probe", { number: probe, text: area.value });
    const area = editor("probe", "Probe", run);
    const end = () => (!probes_left || confirm(`End the round? Its ${probes_left} unused probes are lost.`)) && seat.call("end_round", { round: number });
    const more = () => seat.call("probe", { number: probe, text: "next" });
    return card(
      told ? "The true rules" : `Round ${number}`,
      told && html("pre", { class: "prose" }, told),
      probes_left > 0 && [hint(`Probes left in this round: ${probes_left}. ${budget}Ctrl+Enter runs one.`), area],
      !probes_left && !told && hint("There is no probe to make in this round. Study the notebook, then go on."),
      html(
        "div",
        { class: "buttons" },
        probes_left > 0 && html("button", { class: "primary", onclick: run }, "Run probe"),
        more_to_show ? html("button", { onclick: more }, "Show more probes") : html("button", { onclick: end }, "End round"),
      ),
    );
  }

  function exam({ tasks, total }) {
    const task = tasks.find(({ id }) => id === chosenTask) ?? tasks[0];
    const answer = async (text) => (await seat.call("answer", { task: task.id, text })) && seat.forget(`answer ${task.id}`);
    const handIn = () => area.value.trim() && answer(area.value);
    const area = editor(`answer ${task.id}`, "Answer", handIn);
    const choose = (id) => () => {
      seat.keep("task", (chosenTask = id));
      render(state);
    };
    const tabs = tasks.map(({ id }) => html("button", { "aria-pressed": `${id === task.id}`, onclick: choose(id) }, id));
    return [
      card(
        `Exam: ${task.id === "rules" ? "the rule report" : task.id}`,
        html("pre", { class: "prose statement" }, task.statement),
        area,
        html(
          "div",
          { class: "buttons" },
          html("button", { class: "primary", onclick: handIn }, "Hand in"),
          html("button", { onclick: () => confirm("Leave this task unanswered for good?") && answer("") }, "Give up"),
        ),
        hint("An answer that can be read is final, and you are not told whether it is right."),
        state.seconds_left != null && hint(`If the clock runs out before you hand in anything, ${tasks[0].id} is lost.`),
      ),
      card(`Still to hand in: ${tasks.length} of ${total}`, html("div", { class: "buttons" }, tabs)),
    ];
  }

  function render(fresh) {
    const typing = document.activeElement?.dataset.draft;
    state = fresh;
    if (state.done) show(work, card("Your seat", html("p", { id: "ending" }, state.observation)));
    else show(work, state.controls.tasks ? exam(state.controls) : round(state.controls));
    // What was being typed for one task must not go on into another's answer.
    const area = work.querySelector("textarea");
    if (typing && area?.dataset.draft === typing) area.focus();
    if (state.controls?.notebook) return show(notebook, card("Notebook", html("pre", { class: "prose" }, state.controls.notebook.join("\n\n"))));
    const entries = state.picture.rounds.flatMap((probes, index) => probes.map((each) => ({ ...each, round: index + 1 })));
    const entry = ({ probe, result, round: number }, index) =>
      html("li", {}, hint(`Probe ${index + 1}, round ${number}`), html("pre", {}, probe), html("pre", { class: "result" }, result));
    show(notebook, card("Notebook", entries.length ? html("ol", { class: "probes" }, entries.map(entry).reverse()) : hint("Your probes and their results appear here.")));
  }
  return render;
}
