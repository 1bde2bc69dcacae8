"""What a person reads in place of the protocol's words about tools. Every number and rule stays a model's."""

from offworld.core.picture import Rewording

REFUSALS: Rewording = [(r" Call (answer|observe|end_round)\b.*", "")]

FOR_PEOPLE: Rewording = [
    (r", which the `rules` tool serves,", ""),
    (r": send it with `probe`, and read", ". Run it, and read"),
    (r"Call `end_round` when you are done with a round;", "End a round when you are done with it;"),
    (r" End each with `end_round`\.", ""),
    (r"the last page of `rules`", "the manual's last page"),
    (r" Hand in each [\w ]+ with `answer`\. `observe`.*", ""),
    *REFUSALS,
]
