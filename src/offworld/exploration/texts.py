"""All that the protocol says to a player. Any change here can move a score."""

from collections.abc import Iterable, Sequence

from offworld.core.episode import ANSWER
from offworld.core.play import RULES_TOOL
from offworld.core.tools import Tool
from offworld.exploration.lab import Evidence, Subject
from offworld.exploration.protocol import Terms

PAGE_BYTES = 9_400
PAGE_LINES = 244

_PAGE = {"type": "integer", "description": "From 1, the default."}
_TASK = {"type": "string", "description": "A task's id, or `rules` for the rule report."}

OBSERVE_TOOL = Tool(
    "observe",
    "Read where you stand, or in an exam a task. Changes nothing.",
    {"type": "object", "properties": {"task": _TASK, "page": _PAGE}},
)
ANSWER_TOOL = Tool(
    ANSWER,
    "In an exam, hand in one task. An answer that can be read is final, and you are not told whether it is right. "
    "An empty text gives the task up.",
    {
        "type": "object",
        "properties": {"task": _TASK, "text": {"type": "string", "description": "The whole answer."}},
        "required": ["task", "text"],
    },
)
TOOLS = (
    RULES_TOOL,
    OBSERVE_TOOL,
    Tool(
        "probe",
        "In a round, run one probe under the true rules and read its result. Sent again, it is not run twice.",
        {
            "type": "object",
            "properties": {
                "number": {"type": "integer", "description": "This probe's number: 1, then 2, and so on."},
                "text": {"type": "string", "description": "The probe, as the manual describes it."},
            },
            "required": ["number", "text"],
        },
    ),
    Tool(
        "end_round",
        "End the round. Unused probes are lost.",
        {
            "type": "object",
            "properties": {"round": {"type": "integer", "description": "The round that you end."}},
            "required": ["round"],
        },
    ),
    ANSWER_TOOL,
    Tool(
        "notebook",
        "Read your probes and their results again. Changes nothing.",
        {"type": "object", "properties": {"page": _PAGE}},
    ),
)

OVER = "Match over. The exam is complete, and there is nothing more to do."
RECORDED = "Match over for this conversation: your answer is recorded."


def briefing(subject: Subject, terms: Terms) -> str:
    rounds = f"{terms.rounds} round{'s' * (terms.rounds != 1)}"
    exploring = (
        f"You have {rounds} of up to {terms.probes} probes each to find out what is true. A probe is "
        f"{subject.probe_noun}: send it with `probe`, and read its result before you choose the next. Call `end_round` "
        "when you are done with a round; unused probes do not carry over."
    )
    if subject.budget and terms.budget:
        exploring += (
            f" All your probes together may cost {terms.budget} {subject.budget.unit}, as the manual counts them. Each "
            "round releases an equal part of this budget, and what you do not spend is kept for the next."
        )
    shown = f"You cannot probe. Over {rounds} you are shown probes and their real results. End each with `end_round`."
    activity = {
        "explore": exploring,
        "none": "You cannot probe, and go straight to the exam.",
        "think": f"You cannot probe. You have {rounds} to reason about what is true. End each with `end_round`.",
        "fixed": shown,
        "replay": shown,
        "open-before": "You need not probe: the last page of `rules` gives the true rules, which override the manual.",
        "open-after": exploring,
    }
    return (
        f"You are exploring {subject.topic}. Its manual, which the `rules` tool serves, is partly wrong. The true "
        "rules stay the same throughout, and the worked examples after the manual show real results.\n"
        f"{activity[terms.arm]}\n"
        "Your score is the share of tasks that you solve under the true rules in a closed-book exam, where no probe "
        "is possible. You are also asked for an exact report of the rules, which is graded apart from the score. "
        f"Hand in each {'task' if terms.sheet in (None, 1) else 'sheet of tasks'} with `answer`. `observe` tells "
        "you what is due. If you find yourself past the first probe with no memory of it, read `notebook`. "
        'Play on until a reply begins "Match over".'
    )


def over(score: float) -> str:
    return f"{OVER} Your score is {score:.1f} of 100."


def sent_back(task: str, problem: str, tries_left: int, kept: int | None = None) -> str:
    """`kept` is for a sheet: how many of its answers could be read."""
    tries = "once more, and that text is final" if tries_left == 1 else f"up to {tries_left} more times"
    if kept is not None:
        keeping = "Your other answers are kept, unless you send new ones. " if kept else ""
        return (
            f"Not handed in: some answers could not be read, and none has been marked.{problem}\n"
            f'{keeping}You may send the sheet {tries}. Call answer(task="{task}", text=...) with the answers that '
            "could not be read, each on a new line after its id and a colon."
        )
    return (
        f"Not handed in: the text could not be read as one answer, and has not been marked. {problem}\n"
        f'You may send it {tries}. Call answer(task="{task}", text=...) with the answer alone, in the form asked for.'
    )


def examples_page(examples: Sequence[Evidence]) -> str:
    entries = (entry(f"Example {number}", each) for number, each in enumerate(examples, 1))
    return "\n\n".join(["Worked examples, with their real results", *entries])


def true_rules_page(true_rules: str) -> str:
    return f"The true rules, which override the manual\n\n{true_rules}"


def entry(title: str, evidence: Evidence) -> str:
    """The result is always whole. A probe too long to fit beside it, such as one that was refused, is cut."""
    result = f"Result:\n{evidence.result}"
    room = max(0, PAGE_BYTES - 100 - len(result.encode()))
    lines = evidence.probe.strip("\n").split("\n")[: max(0, PAGE_LINES - 6 - result.count("\n"))]
    probe = "\n".join(lines).encode()[:room].decode(errors="ignore")
    cut = "" if probe == evidence.probe.strip("\n") else " (cut)"
    return f"{title}{cut}:\n{probe}\n{result}"


def paged(entries: Iterable[str], margin: int = 0) -> list[list[str]]:
    """As many whole entries on each page as there is room for, beside `margin` lines."""
    pages: list[list[str]] = []
    size = lines = 0
    for text in entries:
        more_size, more_lines = len(text.encode()) + 2, text.count("\n") + 2
        if not pages or size + more_size > PAGE_BYTES - 40 * margin or lines + more_lines > PAGE_LINES - margin:
            pages.append([])
            size = lines = 0
        pages[-1].append(text)
        size, lines = size + more_size, lines + more_lines
    return pages


def task_page(task: str, heading: str, pages: Sequence[str], number: int) -> str:
    more = f'This task has {len(pages)} pages. Read the next with observe(task="{task}", page={number + 1}). '
    closing = f'{more if number < len(pages) else ""}Hand it in with answer(task="{task}", text=...).'
    return f"{heading}\n\n{pages[number - 1]}\n\n{closing}"
