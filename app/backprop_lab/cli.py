"""The `backprop-lab` command.

Most imports are late: worker processes import this module too, and have no use for the web stack.
"""

import argparse
import gc
import math
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from backprop_lab.server.settings import Settings
    from backprop_lab.server.store.store import Store


def days(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text)) < math.inf:
            return value
    raise argparse.ArgumentTypeError("give a number of days, such as 90")


def parser() -> argparse.ArgumentParser:
    storage = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    storage.add_argument(
        "--data-dir",
        metavar="DIR",
        help="the folder for what users store (default: in your data folder)",
    )
    storage.add_argument(
        "--database-url", metavar="URL", help="a PostgreSQL database to store it in instead"
    )
    command = argparse.ArgumentParser(
        prog="backprop-lab",
        description="With no command, starts Backprop Lab and prints its address.",
        epilog="Each option is also an environment variable, such as BACKPROP_LAB_PORT.",
        argument_default=argparse.SUPPRESS,
        parents=[storage],
        # Python 3.11 would take the --data of `run` for the start of one of these options.
        allow_abbrev=False,
    )
    command.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    command.add_argument("--port", help="0 picks a free one (default: 8000)")
    command.add_argument("--workers", metavar="N", help="web processes, on Linux (default: 1)")
    command.add_argument(
        "--root-path", metavar="PATH", help="the sub-path that a proxy strips, such as /lab"
    )
    command.add_argument(
        "--trusted-proxy",
        action="append",
        metavar="ADDRESS",
        help="an address or network whose X-Forwarded headers are believed (default: loopback)",
    )
    command.add_argument(
        "--allowed-host",
        action="append",
        metavar="NAME",
        help="another name that browsers may reach this server by; may be repeated",
    )
    command.add_argument(
        "--public",
        action="store_true",
        help="let anyone who can reach the server store uploads, links, runs and sweeps",
    )
    command.add_argument("--lessons-dir", metavar="DIR", help="a folder of your own lessons")
    command.set_defaults(action=_serve)
    commands = command.add_subparsers(title="commands", metavar="[COMMAND]")

    run = commands.add_parser("run", help="train a spec, with no server")
    run.set_defaults(action=_run)
    run.add_argument("spec", type=Path, metavar="spec.json")
    run.add_argument("--epochs", type=int, metavar="N", help="how long to train")
    run.add_argument("--data", type=Path, metavar="FILE", help="a table to train on")
    run.add_argument("--out", type=Path, metavar="FILE", help="where to write the result")

    prune = commands.add_parser("prune", help="delete old stored items", parents=[storage])
    prune.set_defaults(action=_prune)
    prune.add_argument("--older-than", type=days, metavar="DAYS", required=True)
    prune.add_argument("--dry-run", action="store_true", help="only say what would be deleted")

    key = commands.add_parser("teacher-key", help="replace the teacher key", parents=[storage])
    key.set_defaults(action=_teacher_key)

    classes = commands.add_parser("classes", help="list the classes", parents=[storage])
    classes.set_defaults(action=_classes)

    one_class = argparse.ArgumentParser(add_help=False, parents=[storage])
    one_class.add_argument("code", metavar="CODE", help="the class's join code")
    link = commands.add_parser("class-link", help="replace a class's link", parents=[one_class])
    link.set_defaults(action=_class_link)
    delete = commands.add_parser("delete-class", help="delete a class", parents=[one_class])
    delete.set_defaults(action=_delete_class)
    delete.add_argument("--yes", action="store_true", help="without it, nothing is deleted")

    backup = commands.add_parser("backup", help="copy all that is stored", parents=[storage])
    backup.set_defaults(action=_backup)
    backup.add_argument("file", type=Path, metavar="FILE")

    check = commands.add_parser("check-lessons", help="try a folder of lessons with every seed")
    check.set_defaults(action=_check_lessons)
    check.add_argument("folder", type=Path, metavar="DIR")
    return command


def _serve(settings: "Settings", options: dict[str, Any]) -> None:
    from backprop_lab.server.startup.serve import serve

    serve(settings)


def _run(settings: "Settings", options: dict[str, Any]) -> None:
    from backprop_lab.data.tables.table import no_tables
    from backprop_lab.experiments.command import run_command
    from backprop_lab.server.jobs.process import use_one_blas_thread

    use_one_blas_thread()
    store = settings.store
    tables = no_tables if store.database.is_missing else store.tables
    arguments = options["spec"], options["epochs"], options["data"], options["out"]
    run_command(*arguments, settings.limits, tables)


def _store(settings: "Settings", is_upgraded: bool = True) -> "Store":
    store = settings.store
    if store.database.is_missing:
        advice = "give the server's --data-dir or --database-url"
        sys.exit(f"backprop-lab: there is no database at {store.database.url.database}; {advice}")
    if is_upgraded:
        store.prepare()
    return store


def _teacher_key(settings: "Settings", options: dict[str, Any]) -> None:
    if settings.teacher_key:
        sys.exit("backprop-lab: the key is set by BACKPROP_LAB_TEACHER_KEY; change it there")
    key = _store(settings).teacher_key.replace()
    print(f"The old key no longer works. Open this on your server: /teach#key={key}")


def _classes(settings: "Settings", options: dict[str, Any]) -> None:
    sizes = _store(settings).classes.sizes()
    print("Code    Students  Name" if sizes else "There are no classes.")
    for each, size in sizes.items():
        print(f"{each.code}  {size:8}  {each.name}")


def _class_link(settings: "Settings", options: dict[str, Any]) -> None:
    classes = _store(settings).classes
    found = classes.with_code(options["code"])
    link = f"/teach#class={found.id}&key={classes.replace_key(found.id)}"
    print("The old link no longer works, though a lab that is open with it goes on until reloaded.")
    print(f"Open this on your server: {link}")


def _delete_class(settings: "Settings", options: dict[str, Any]) -> None:
    classes = _store(settings).classes
    found = classes.with_code(options["code"])
    what = f'"{found.name}", with its students\' names, work and marks'
    if not options["yes"]:
        sys.exit(f"backprop-lab: this would delete {what}, for good; add --yes to do it")
    classes.delete(found.id)
    print(f"Deleted {what}.")


def _backup(settings: "Settings", options: dict[str, Any]) -> None:
    from backprop_lab.server.store.backup import back_up

    file = options["file"]
    back_up(_store(settings, is_upgraded=False).database, file)
    print(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def _prune(settings: "Settings", options: dict[str, Any]) -> None:
    from backprop_lab.server.store.prune import prune

    store, dry_run = _store(settings), options["dry_run"]
    kinds, size = prune(store, options["older_than"], dry_run)
    counts = [f"{n:,} {kind}{'s' if n > 1 else ''}" for kind, n in sorted(kinds.items())]
    verb = "Would delete" if dry_run else "Deleted"
    print(f"{verb} {', '.join(counts) or 'nothing'} ({size:,} bytes).")


def _check_lessons(settings: "Settings", options: dict[str, Any]) -> None:
    from backprop_lab.server.jobs.process import use_one_blas_thread
    from backprop_lab.teaching.lessons.library import check_folder, load_library

    use_one_blas_thread()
    count = check_folder(options["folder"], settings.limits)
    load_library(options["folder"])
    print(f"Checked {count} lesson{'s' if count > 1 else ''}, and found nothing wrong.")


def main() -> None:
    options = vars(parser().parse_args())
    # A class's name may have letters that the output's encoding lacks.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    # `use_one_blas_thread` cannot reach macOS's BLAS, which reads this as NumPy is imported.
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    if options["action"] is _serve:
        # Imports make many objects and little garbage. The server turns it on again.
        gc.disable()

    from pydantic import ValidationError

    from backprop_lab.base.errors import RefusedError, describe_errors
    from backprop_lab.server.settings import Settings
    from backprop_lab.server.store.errors import StoreError

    try:
        settings = Settings(**{k: v for k, v in options.items() if k in Settings.model_fields})
    except ValidationError as error:
        sys.exit(f"backprop-lab: {describe_errors(error.errors())}")
    try:
        options["action"](settings, options)
    except (RefusedError, StoreError) as error:
        sys.exit(f"backprop-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
