"""`offworld guest`"""

from typing import Annotated

import typer

from offworld.cli import flags


def guest(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Results name the player human:NAME.")],
    out: flags.Folder,
    chosen: Annotated[
        list[str] | None, typer.Argument(metavar="WORLD", help="[default: those of `bench`, at its first levels]")
    ] = None,
    seeds: Annotated[str | None, typer.Option(metavar="1-10", help="Played in each world.  [default: 1-10]")] = None,
    renew: Annotated[bool, typer.Option("--renew", help="Replace this guest's link. The progress is kept.")] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="End this guest's link. What was played is kept.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Make one link that takes a person through a fixed set of seeds."""
    import json

    from offworld import worlds
    from offworld.cli.messages import printable, say
    from offworld.core.errors import UsageError
    from offworld.planning.spec import with_files
    from offworld.server.client import ask_server

    if renew + revoke + bool(chosen or seeds or context.obj) > 1:
        raise UsageError("--renew and --revoke each take the guest's name alone. A guest's seeds cannot be changed.")
    if context.obj and not chosen:
        raise UsageError("Name the worlds that the options are for, as in: offworld guest NAME castle --level 1")
    if renew or revoke:
        answer = ask_server(out, "/api/renewals" if renew else "/api/revocations", {"name": name})
    else:
        options = {world: with_files(worlds.load(world), context.obj) for world in chosen or ()}
        answer = ask_server(out, "/api/guests", flags.given(name=name, seeds=seeds, worlds=options))
    if as_json:
        print(json.dumps(answer, indent=2))
        return
    print(printable(f"Guest {name} {answer['standing']}"))
    if not revoke:
        print(printable(f"Send this link to {name} alone:\n  {answer['url']}"))
        if answer["warning"]:
            say(answer["warning"])
