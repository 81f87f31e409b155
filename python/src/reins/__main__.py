"""`python -m reins types`"""

import argparse
import sys
from pathlib import Path

from . import Reins, ReinsError


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m reins", description="Reads REINS_URL and REINS_KEY.")
    summary = "Write Pydantic models from the schemas of the prompts that are live in the key's environment"
    types = parser.add_subparsers(required=True, dest="command").add_parser("types", help=summary, description=summary)
    types.add_argument(
        "--out", type=Path, help="the file to write, such as reins_prompts.py (default: standard output)"
    )
    out: Path | None = parser.parse_args(arguments).out
    try:
        from ._typegen import prompt_types
    except ModuleNotFoundError:
        sys.exit("Writing types needs one more package: pip install datamodel-code-generator")
    try:
        with Reins() as reins:
            prompts = reins.schemas()
        if not prompts:
            sys.exit("No prompt is live in this key's environment. Release one, or use another key.")
        # Python reads source as UTF-8, whatever the console's encoding.
        source = prompt_types(prompts).encode()
        if out:
            out.write_bytes(source)
        else:
            sys.stdout.buffer.write(source)
    except (ReinsError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
