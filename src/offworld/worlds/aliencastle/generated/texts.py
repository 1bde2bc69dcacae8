"""What a player is told of generated rules. It is the same on every seed. Any change here can move a score."""

from offworld.worlds.aliencastle.generated.topics import (
    CASES,
    FAR,
    OF_SITES,
    OF_TURNS,
    QUESTIONS,
    TOLL_PERIOD,
    TOPICS,
    Surroundings,
    Topic,
)
from offworld.worlds.aliencastle.texts import Wording

IN_FULL_EVERY = 10

TALLY = "Tally (turn people/jobs/season: totals beyond the rulebook):"
WORDING = Wording(
    "The rulebook leaves out some rules, which decide much of the score. The last page of `rules` says what they may "
    "depend on. They never change. Your rivals' yields may follow other formulas than yours.",
    "questions on what each rule adds in given cases, and a report of the formulas",
    "the tally of all your past turns",
)


def _listed(topics: tuple[Topic, ...]) -> str:
    return "; ".join(f"{topic.id} adds to {topic.what}" for topic in topics)


HIDDEN_RULES = f"""\
# Hidden rules
There are {len(TOPICS)} more rules. Each adds a whole number, which may be negative, and is given by a formula that \
you are not told. Some may always add 0. All else in the rulebook is right.
- By the x and y of the producer's cell: {_listed(OF_SITES)}.
- By the steps from the producer to your nearest working structure of each of these kinds, staffed or not: \
{", ".join(Surroundings._fields)} ({FAR} for {FAR} or more, or for none). neighbours adds to any producer's output.
- By the turn, your people, your staffed jobs and the season (0 mild, 1 winter, 2 drought), as production begins: \
{_listed(OF_TURNS)}. These apply only on turns that are multiples of {TOLL_PERIOD}.
A producer makes the rulebook's amount plus both of its rules, but never less than nothing. Weather, unpaid upkeep, \
deposits, inputs and the store then limit that as usual.

# The tally
Observations give a line for each turn, such as "t9 12/10/0: water +2; 3 supplies (new 4,7) -1". On turn 9 there were \
12 people, 10 staffed jobs and season 0. The rules added 2 to the water used, and nothing to food or sickness. Three \
farms or wells were staffed, the one at 4,7 for the first time, and in all they made 1 less than the rulebook says, \
before weather and the other limits. \
Such a total is listed only when it or its staffed jobs have changed. Within a kind, the job that \
has been working longest is staffed first. `notebook` has the whole tally, with the cells of all staffed jobs.
Observations give the deposits, your standing orders and all your rivals only every {IN_FULL_EVERY} turns. `map` \
always has the deposits.

# The exam
Each of up to {QUESTIONS} questions names a rule and {CASES} cases, from anywhere on a map and any time in a match, \
and asks what the rule adds in each. It is right only if all {CASES} numbers are. Then you report the formulas."""
