"""`offworld worlds`"""

from offworld.cli import flags


def worlds(as_json: flags.Json = False) -> None:
    """List the worlds, their scenarios and their built-in players, and what other packages add."""
    import json

    from offworld import worlds as registry
    from offworld.cli.messages import say
    from offworld.core.episode import facts_of, options_of
    from offworld.players.plugged import installed

    listed, world_problems = registry.installed()
    players, player_problems = installed({name for world in listed for name in world.bots})
    problems = world_problems + player_problems
    for problem in problems:
        say(f"Warning: {problem}")
    if as_json:
        facts = [
            {
                "name": world.name,
                "id": world.id,
                "summary": world.summary,
                "scenarios": dict(world.scenarios),
                "versions": [each.id for each in registry.versions(world.name)],
                "levels": {str(level): line for level, line in facts_of(world).levels.items()},
                "options": {name: option.help for name, option in options_of(world).items()},
                "players": dict(world.bots),
                **facts_of(world).roles,
                "default_opponents": world.default_opponents,
            }
            for world in listed
        ]
        print(json.dumps({"worlds": facts, "players": players, "problems": problems}, indent=2))
        return
    for world in listed:
        print(f"{world.name} ({world.id}): {world.summary}")
        roles = {role: f"Another name for {bot}." for role, bot in facts_of(world).roles.items()}
        levels = {str(level): line for level, line in facts_of(world).levels.items()}
        scenarios = "Scenarios (the first is the default)"
        for title, lines in ((scenarios, world.scenarios), ("Levels", levels), ("Players", {**world.bots, **roles})):
            if lines:
                print(f"  {title}")
            for name, line in lines.items():
                print(f"    {name:<11} {line}")
        if world.default_opponents:
            print(f"  Default opponents: {', '.join(world.default_opponents)}")
        if older := registry.versions(world.name)[:-1]:
            print(f"  Older versions: {', '.join(each.id for each in older)}")
        print()
    if players:
        print("Players from other packages")
        for name, model in players.items():
            print(f"    {name:<11} {model}")
