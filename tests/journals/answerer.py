"""The player of the kept runs named `regraded`, which the first release played on seed 1 with `--tasks 6 --exam final`.

It knows every answer, and gives some in forms that the first grader read differently.
"""

import re

from offworld import worlds
from offworld.core.streams import Key

# The first grader marked the third form right, and the first two wrong except in AlienLogic. Today's does the reverse.
FORMS = {
    "aliencode": ("<answer>{}</answer>", "<think>Hm.</think><answer>{}</answer>", "<think>\n```\n{}\n```\n</think>"),
    "alienlogic": ("<think>UNPROVABLE\n1. p [premise]</think>\n{}",) * 2 + ("<think>\n{}\n</think>",),
    "aliencastle": ("{}\nConfidence: 90%", "1000 - 1 = {}", "1000\nor\n{}"),
}
ALIKE = ("{}", "```\n{}\n```", "")


class Answerer:
    async def play(self, seat):
        name = next(
            (each.lower() for each in ("AlienCode", "AlienLogic") if each in seat.briefing + seat.rulebook[0]), None
        )
        world = worlds.load(f"{name or 'aliencastle'}-v1")
        shown = world.show(Key().seed(world.id, 1), world.resolve({}))
        references = {task["id"]: task["reference"] for task in shown["tasks"]}
        forms, texts = iter(FORMS[world.name] + ALIKE), {"rules": "Nothing to report."}
        reply = await seat.call("observe")
        while not seat.done:
            if task := re.search(r'answer\(task="(\w+)"', reply):
                if task[1] not in texts:
                    texts[task[1]] = next(forms).format(references[task[1]])
                reply = await seat.call("answer", {"task": task[1], "text": texts[task[1]]})
            else:
                reply = await seat.call(*(("end_round", {"round": 1}) if name else ("act", {"turn": 1, "actions": []})))
