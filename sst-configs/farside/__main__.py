"""The `farside` command. Each module in `farside.commands` is one subcommand."""

from __future__ import annotations

import argparse
import signal
import sys

from farside import commands, compiler, plugins
from farside.errors import InputError

_REQUESTS_TO_STOP = (signal.SIGTERM, signal.SIGHUP)  # A time limit, and a closed terminal.


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="farside", description="Simulate RISC-V clusters.")
    subparsers = top.add_subparsers(metavar="COMMAND", required=True)
    for driver, language in compiler.DRIVERS.items():
        subparsers.add_parser(driver, help=f"compile {language} for the simulated nodes")
    for name in plugins.names(commands):
        module = plugins.load(commands, name)
        summary = str(module.__doc__).splitlines()[0]
        subparser = subparsers.add_parser(name, help=summary, description=module.__doc__)
        subparser.set_defaults(main=module.main, parser=subparser)
        module.add_arguments(subparser)
    return top


def dispatch(words: list[str]) -> int:
    if words and words[0] in compiler.DRIVERS:
        return compiler.compile_guest(words[0], words[1:])
    split = words.index("--") if "--" in words else len(words)
    options = parser().parse_args(words[:split])
    options.guest_args = words[split + 1 :]
    return int(options.main(options))


def stop_as_ctrl_c_does(*_: object) -> None:
    """Only once, since `timeout` signals both the command and its process group."""
    for request in _REQUESTS_TO_STOP:
        signal.signal(request, lambda *_: None)
    raise KeyboardInterrupt


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for request in _REQUESTS_TO_STOP:
        if signal.getsignal(request) != signal.SIG_IGN:
            signal.signal(request, stop_as_ctrl_c_does)
    try:
        return dispatch(sys.argv[1:])
    except InputError as error:
        print(f"farside: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("farside: interrupted", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
