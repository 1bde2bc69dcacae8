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
    """Search the rules for early wins, loops, a dominant strategy and idle mechanics."""
    import json
    import multiprocessing
    import signal

    from offworld import worlds
    from offworld.cli.messages import say
    from offworld.core.audit import Audited
    from offworld.core.errors import UsageError
    from offworld.reports.audit import audit_document, print_audit
    from offworld.runs.spec import with_files

    audited = worlds.load(world)
    if not isinstance(audited, Audited):
        raise UsageError(f"{world} has no audit. For a world with hidden rules, use `offworld certify {world}`.")
    options = audited.resolve(with_files(audited, context.obj))
    say(f"Auditing {audited.id} at depth {depth}...")
    # Ctrl-C reaches the whole process group, and the parent ends the workers.
    with multiprocessing.get_context("spawn").Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        inquiries = audited.audit(options, depth, pool.map)
    if as_json:
        terms = {"world": audited.id, "rules": options.get("rules"), "depth": depth}
        print(json.dumps(terms | audit_document(inquiries), indent=2))
    else:
        print_audit(inquiries)
    if strict and any(each.findings for each in inquiries):
        raise typer.Exit(1)
