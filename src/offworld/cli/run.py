"""`offworld run`"""

from pathlib import Path
from typing import Annotated

import typer

from offworld.cli import flags


def run(
    target: Annotated[str, typer.Argument(metavar="WORLD|EXPERIMENT.toml", help="See `offworld worlds`.")],
    player: Annotated[
        list[str] | None,
        typer.Option(
            metavar="P",
            help="A built-in player, PROVIDER:MODEL, chat:MODEL@URL, py:module:Class, cmd:COMMAND or mcp. "
            "Give it again for more players: each plays the same worlds.",
        ),
    ] = None,
    seats: flags.Seats = None,
    seeds: Annotated[
        str | None, typer.Option("--seeds", "--seed", metavar="SEEDS", help="7, 1-20 or 1,5,9.  [default: 1]")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder.  [default: runs/WORLD]")] = None,
    scenario: flags.Scenario = None,
    turns: flags.Turns = None,
    arm: flags.Arm = None,
    tasks: flags.Tasks = None,
    rounds: flags.Rounds = None,
    probes: flags.Probes = None,
    split: flags.Split = None,
    preset: Annotated[
        str | None,
        typer.Option(metavar="quick|paper", help="Alien worlds: `paper` is every milestone, 3 answers and 3 repeats."),
    ] = None,
    milestones: Annotated[
        str | None, typer.Option(metavar="0,4", help="Alien worlds: the rounds after which copies sit the exam.")
    ] = None,
    answers: Annotated[int | None, typer.Option(metavar="N", help="Alien worlds: answers to each task.")] = None,
    exam: Annotated[
        str | None, typer.Option(metavar="copies|final", help="Alien worlds: `final` is the form of outside agents.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="DIR", help="The run whose probes --arm replay shows.")
    ] = None,
    repeats: Annotated[int | None, typer.Option(metavar="N", min=1, help="Play each world N times.")] = None,
    rotate: Annotated[bool, typer.Option("--rotate", help="Play each world from every seat.")] = False,
    opponents: flags.Opponents = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A setting for every model, such as max_tokens=2000. Repeatable."),
    ] = None,
    price: Annotated[
        str | None,
        typer.Option(metavar="input=D,output=D", help="Every model's dollars per million tokens. Also takes cached=D."),
    ] = None,
    token_budget: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tokens per seat and episode. Later turns pass.")
    ] = None,
    thinking_budget: flags.ThinkingBudget = None,
    max_cost: flags.MaxCost = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Episodes at once.  [default: 8 with models, else one a core]"),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate requests, tokens and cost. Play nothing.")
    ] = False,
    deadline: flags.Deadline = None,
    join_timeout: flags.JoinTimeout = flags.JOIN_TIMEOUT,
    port: flags.Port = None,
    interface: flags.Interface = flags.LOOPBACK,
    url: flags.Url = None,
) -> None:
    """Play episodes and journal them. Running the same command again resumes."""
    from offworld.cli.orders import read_order
    from offworld.cli.playing import Serving, play_plan, rehearse_plan
    from offworld.reports.terminal import print_summary

    entry = {
        "player": player,
        "seats": seats,
        "seeds": seeds,
        "scenario": scenario,
        "turns": turns,
        "arm": arm,
        "tasks": tasks,
        "rounds": rounds,
        "probes": probes,
        "split": split,
        "preset": preset,
        "milestones": milestones,
        "answers": answers,
        "exam": exam,
        "from": source,
        "repeats": repeats,
        "rotate": rotate or None,
        "opponents": opponents,
        "token_budget": token_budget,
        "thinking_budget": thinking_budget,
        "deadline": deadline,
    }
    order = read_order(target, entry, {"setting": setting, "price": price}, out, max_cost, jobs)
    if dry_run:
        rehearse_plan(order.plan, order.out, order.max_cost)
        return
    ending = play_plan(order.plan, order.out, order.jobs, order.max_cost, Serving(port, interface, url, join_timeout))
    if ending.remaining:
        raise typer.Exit(1)
    print_summary(ending.rows)
    print(f"\nMore: offworld report {order.out}")
