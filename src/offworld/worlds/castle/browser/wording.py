"""What a person reads in place of the rulebook's words about calls. Every number and rule stays a model's."""

from offworld.core.picture import Rewording

FOR_PEOPLE: Rewording = [
    (
        r"Give orders for several turns in one call of act.*",
        "Give orders for this turn, and queue more for the turns after. You are asked again on the turn that you "
        "choose, or sooner if something needs you.",
    ),
    (r"call act once with the turn number and (up to \d+ actions).*", r"choose \1 and end the turn."),
    (r"The tools rules, observe and map .* written by rivals, and", "What rivals write to you"),
    (r"what you list in `actions` \(that turn only\)", "the orders that you give for that turn"),
    (r"before its from_turn", "whose turn has not come"),
    (r" The queue stays until you send another\.", " The queue stays until you change it."),
    (r"- standing: douse and repair look", "- standing orders: putting out fires and repairing look"),
    (r"gather names a good for spare actions\. keep is stock", "Spare actions can gather a good. You can name stock"),
    (
        r"- until: the turn .* sent with this call is done (\(.*?\)), or else next turn",
        r"- ask me again: next turn, on a turn that you name, or when the queue is done \1",
    ),
    (r"unless standing has quiet on", "unless your standing orders say not to"),
    (
        r"set_jobs\(first, paused\): .*",
        "jobs: people fill the kinds in the order that you set, and none that is paused.",
    ),
    (r"Leave out x and y for the usual site:", "If you choose no cell, it goes on the usual site:"),
    (r"claim may state", "A claim may state"),
    (r"this turn's observation shows", "this turn's page shows"),
    (r"give is held in escrow", "What you give is held in escrow"),
    (r"until trade_respond\(.*?\)", "until the rival answers"),
    (r"for \w+_respond\(.*?\)", "for the rival to accept or decline"),
    (r"by me or them with", "by you or the rival with"),
    (r"the colony `against`", "a third colony"),
    (r" A term looks like \{.*", ""),
    (r": call observe\.", "."),
    (r", and map shows your layout", ""),
    (r"\bset_jobs\b", "a change of jobs"),
    (r"(?m)^- set_policy\(.*?\)", "- policies"),
    (r"\bset_policy\b", "a change of policy"),
    (r"(?m)^- break_pact\(.*?\)", "- breaking a pact"),
    (r"\bbreak_pact\b", "breaking a pact"),
    (r"(?m)^(- \w+)\([\w, ]+\):", r"\1:"),
    (r"(?<=[a-z])_(?=[a-z])", " "),
]
