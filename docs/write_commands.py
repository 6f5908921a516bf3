"""Write commands.md from the commands' own options."""

from pathlib import Path

import typer

from tidings.cli.main import build_app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Commands

Each command is a thin call of the Python function of the same name. Results go to standard output, and the
account of what was read to standard error. `-` is standard input. A mistake exits 2, and Ctrl-C exits 130.
This page is generated.
"""


def commands(group, name):
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def row(parameter):
    names = [*parameter.opts, *parameter.secondary_opts]
    if parameter.param_type_name == "argument":
        usage = parameter.metavar or parameter.name.upper()
    else:
        usage = ", ".join(names) + ("" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}")
    default = parameter.default
    said = f" Default: `{default}`." if type(default) in (str, int, float) else ""
    cells = f"`{usage}`", f"{parameter.help or ''}{said}{' Required.' * parameter.required}"
    return "| {} | {} |".format(*(cell.replace("|", "\\|") for cell in cells))


def section(title, text, rows):
    table = ["", "| | |", "|---|---|", *rows] if rows else []
    return "\n".join([f"## {title}", "", text, *table, ""])


def page():
    found = dict(commands(typer.main.get_command(build_app()), "tidings"))
    rows = {name: [row(parameter) for parameter in command.params] for name, command in found.items()}
    reading = [each for each in rows["tidings read"] if each in rows["tidings summarize"] and "`--" in each]
    sections = []
    for name, command in found.items():
        shared = reading if set(reading) <= set(rows[name]) else []
        text = " ".join(command.help.split()) + " It takes the [reading options](#reading-options)." * bool(
            shared
        )
        sections.append(section(f"`{name}`", text, [each for each in rows[name] if each not in shared]))
    closing = section("Reading options", "See [formats.md](formats.md).", reading)
    return "\n".join([OPENING, *sections, closing])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
