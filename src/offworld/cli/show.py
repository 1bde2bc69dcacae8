"""`offworld show` and `offworld certify`"""

from typing import Annotated, Any

import typer

from offworld.cli import flags


def show(
    context: typer.Context,
    world: flags.World,
    seed: flags.Seed = 1,
    as_json: flags.Json = False,
) -> None:
    """Print a seed's true rules, tasks and reference answers.

    This is the operator's view. Keep it from the players.
    """
    import json
    from textwrap import indent

    import offworld

    shown = offworld.show(world, seed, **context.obj)
    if as_json:
        print(json.dumps(shown, indent=2))
        return
    level = f", level {context.obj['level']}" if context.obj.get("level") else ""
    print(f"{world}{level}, seed {seed}\n\nRules")
    for target in shown["targets"]:
        print(f"  {'altered' if target['altered'] else 'sound':<9}{target['id']}: {target['description']}")
    for task in shown["tasks"]:
        print(f"\nTask {task['id']} ({task['band']}; needs {', '.join(task['needs']) or 'no altered rule'})")
        print(f"{indent(task['statement'], '  ')}\n  Reference:\n{indent(task['reference'], '    ')}")


def certify(
    context: typer.Context,
    world: flags.World,
    seeds: Annotated[str, typer.Option("--seeds", "--seed", metavar="SEEDS", help="7, 1-20 or 1,5,9.")] = "1",
    as_json: flags.Json = False,
) -> None:
    """Check that each seed can be solved, and not by recall.

    Exits with 1 if a seed fails.
    """
    import json

    import offworld
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say

    checked = []
    for number, problems, facts in offworld.certify(world, seeds, **context.obj):
        checked.append({"seed": number, "certified": not problems, "problems": problems} | facts)
        lines = [f"Seed {number} {'FAILS' if problems else 'is certified'}: {_listed(facts)}", *problems]
        (say if as_json else print)("\n  ".join(lines))
    failed = sum(not each["certified"] for each in checked)
    if as_json:
        print(json.dumps({"world": world, "certified": not failed, "worlds": checked}, indent=2))
    else:
        print(f"{len(checked) - failed:,} of {counted(len(checked), 'seed')} certified.")
    if failed:
        raise typer.Exit(1)


def _listed(facts: dict[str, Any]) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {f'({_listed(value)})' if isinstance(value, dict) else value}"
        for name, value in facts.items()
    )
