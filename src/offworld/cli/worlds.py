"""`offworld worlds`"""

from offworld.cli import flags


def worlds(as_json: flags.Json = False) -> None:
    """List the worlds, their scenarios and their built-in players."""
    import json

    from offworld import worlds as registry

    listed = [registry.load(name) for name in registry.names()]
    if as_json:
        facts = [
            {
                "name": world.name,
                "id": world.id,
                "summary": world.summary,
                "scenarios": dict(world.scenarios),
                "players": dict(world.bots),
                "default_opponents": world.default_opponents,
            }
            for world in listed
        ]
        print(json.dumps({"worlds": facts}, indent=2))
        return
    for world in listed:
        print(f"{world.name} ({world.id}): {world.summary}")
        for title, lines in (("Scenarios (the first is the default)", world.scenarios), ("Players", world.bots)):
            print(f"  {title}")
            for name, line in lines.items():
                print(f"    {name:<12}{line}")
        if world.default_opponents:
            print(f"  Default opponents: {', '.join(world.default_opponents)}")
        print()
