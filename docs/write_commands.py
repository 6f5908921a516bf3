"""Write commands.md from the commands' own options."""

from collections import defaultdict
from pathlib import Path

import typer

from tidings.cli.main import build_app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Commands
Each calls the [Python function](python.md) of its name, and takes the shared options below that name it.
Notes go to standard error. A mistake exits 2, and a shell reports Ctrl-C as 130. This page is generated.
"""


def commands(group, name=""):
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name}{word} ")
        else:
            yield name + word, command


def item(parameter):
    """How an argument or an option is written, and what it does."""
    if parameter.param_type_name == "argument":
        usage = (parameter.metavar or parameter.name.upper()).strip(".") + "..." * (parameter.nargs == -1)
    else:
        usage = ", ".join([*parameter.opts, *parameter.secondary_opts])
        usage += "" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}"
    default = f" Default: `{parameter.default}`." if type(parameter.default) in (str, int, float) else ""
    return f"- `{usage}`: {parameter.help or ''}{default}{' Required.' * parameter.required}"


def page():
    found = dict(commands(typer.main.get_command(build_app())))
    takers = defaultdict(list)
    for name, command in found.items():
        for parameter in command.params:
            takers[item(parameter)].append(name)
    readers = next(names for line, names in takers.items() if line.startswith("- `--strict`"))
    lines = [OPENING]
    for name, command in found.items():
        own = [line for line, names in takers.items() if names == [name]]
        lines += [f"## `tidings {name}`", " ".join(command.help.split()), *own, ""]
    lines.append("## Shared options")
    for line, names in takers.items():
        if len(names) > 1 and not set(readers) <= set(names):
            lines.append(line.replace("`: ", f"` ({', '.join(names)}): ", 1))
    lines += ["", "## Reading options", f"For {', '.join(readers)}. [formats.md](formats.md) explains them."]
    lines += [line for line, names in takers.items() if set(readers) <= set(names)]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
