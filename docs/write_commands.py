"""Write commands.md from the commands' own options."""

from collections import defaultdict
from pathlib import Path

import typer

from tidings.cli.main import build_app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Commands
Each calls the [Python function](python.md) of its name. [Shared options](#shared-options) are explained last.
Notes go to standard error. A mistake exits 2, and a shell reports Ctrl-C as 130. This page is generated.
"""


def commands(group, name=""):
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name}{word} ")
        else:
            yield name + word, command


def usage(parameter):
    """How an argument or an option is written."""
    if parameter.param_type_name == "argument":
        return (parameter.metavar or parameter.name.upper()).strip(".") + "..." * (parameter.nargs == -1)
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar or 'VALUE'}"


def meaning(parameter):
    default = f" Default: `{parameter.default}`." if type(parameter.default) in (str, int, float) else ""
    return f"{parameter.help or ''}{default}{' Required.' * parameter.required}"


def item(uses):
    """One option, from its parameter in each command. Where commands differ, each meaning names its own."""
    takers = defaultdict(list)
    for command, parameter in uses.items():
        takers[meaning(parameter)].append(command)
    meanings = [
        f"*{', '.join(names)}:* {text}" if len(takers) > 1 else text for text, names in takers.items()
    ]
    return f"- `{max(map(usage, uses.values()), key=len)}`: {' '.join(meanings)}"


def page():
    found = dict(commands(typer.main.get_command(build_app())))
    uses = defaultdict(dict)
    for name, command in found.items():
        for parameter in command.params:
            uses[usage(parameter).split()[0].rstrip(",")][name] = parameter
    readers = uses["--strict"].keys()
    reading = [flag for flag in uses if readers <= uses[flag].keys() and flag.startswith("--")]
    shared = [flag for flag in uses if len(uses[flag]) > 1 and flag not in reading]
    lines = [OPENING]
    for name, command in found.items():
        taken = [flag for flag in uses if name in uses[flag]]
        others = [f"`{flag}`" for flag in taken if flag in (shared if name in readers else shared + reading)]
        others += ["the [reading options](#reading-options)"] * (name in readers)
        also = f" Shared: {', '.join(others)}." * bool(others)
        lines += [f"## `tidings {name}`", " ".join(command.help.split()) + also]
        lines += [*(item(uses[flag]) for flag in taken if len(uses[flag]) == 1), ""]
    lines += ["## Shared options", *(item(uses[flag]) for flag in shared), ""]
    lines += ["## Reading options", "[formats.md](formats.md) explains them."]
    return "\n".join([*lines, *(item(uses[flag]) for flag in reading), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
