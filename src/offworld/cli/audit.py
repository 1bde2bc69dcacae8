"""`offworld audit`"""

from typing import Annotated

import typer

from offworld.cli import flags


def audit(
    context: typer.Context,
    world: flags.World,
    depth: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Search N times as much.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=512, help="Processes.  [default: one a core]")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if there is any finding.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Search the rules for early wins, loops, cheap gains, a dominant strategy and idle mechanics."""
    import json

    import offworld
    from offworld.reports.terminal.audit import audit_document, print_audit

    world_id, options, inquiries = offworld.audit(world, depth=depth, jobs=jobs, **context.obj)
    if as_json:
        terms = {"world": world_id, "rules": options.get("rules"), "depth": depth}
        terms |= {"level": options["level"]} if "level" in options else {}
        print(json.dumps(terms | audit_document(inquiries), indent=2))
    else:
        print_audit(inquiries)
    if strict and any(each.findings for each in inquiries):
        raise typer.Exit(1)
