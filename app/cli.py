"""The `backprop-lab` command."""

import argparse
import sys


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="backprop-lab",
        description="Starts Backprop Lab and prints its address.",
        epilog="Each option is also an environment variable, such as BACKPROP_LAB_PORT.",
        argument_default=argparse.SUPPRESS,
    )
    command.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    command.add_argument("--port", help="0 picks a free one (default: 8000)")
    command.add_argument("--data-dir", metavar="DIR", help="the folder for what users store")
    command.add_argument(
        "--allowed-host",
        action="append",
        metavar="NAME",
        help="another name that browsers may reach this server by; may be repeated",
    )
    command.add_argument("--database-url", metavar="URL", help="PostgreSQL, in place of SQLite")
    command.add_argument("--public", action="store_true", help="let anyone store things")
    return command


def main() -> None:
    options = vars(parser().parse_args())
    # Imported late: worker processes import this module too, and have no use for the web stack.
    from pydantic import ValidationError

    from app.main import serve
    from app.runs.errors import describe_errors
    from app.settings import Settings

    try:
        settings = Settings(**options)
    except ValidationError as error:
        sys.exit(f"backprop-lab: {describe_errors(error.errors())}")
    serve(settings)
