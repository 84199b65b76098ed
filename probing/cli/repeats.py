"""What an option means when it is given twice. Left alone, the parser would keep only the last."""

from typing import Any

from typer.core import TyperCommand, TyperOption

from probing.errors import ProbingError, shorten

# In every command, these take several values with commas between them.
_LISTS = {
    "--candidates", "--control-layers", "--formats", "--layers", "--mil-layers", "--models",
    "--only", "--pairs", "--probes", "--properties", "--recipes", "--relations", "--revisions",
    "--tags",
}  # fmt: skip


class Command(TyperCommand):
    """A command whose lists add up when repeated, and whose other options must not disagree."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, TyperOption)]
        valued = {name: each for each in options if not each.is_flag for name in each.opts}
        merged: list[str] = []
        places: dict[str, int] = {}  # where each option's first value stands in `merged`
        words = iter(args)
        for word in words:
            name, equals, attached = word.partition("=")
            if word == "--":
                merged += [word, *words]
            elif name not in valued:
                merged.append(word)
            else:
                value = attached if equals else next(words, None)
                if value is None:
                    merged.append(name)  # the parser says that its value is missing
                elif name in places and not valued[name].multiple:
                    merged[places[name]] = _combined(name, merged[places[name]], value)
                else:
                    merged += [name, value]
                    places[name] = len(merged) - 1
        return super().parse_args(ctx, merged)


def _combined(name: str, first: str, second: str) -> str:
    if first == second:
        return first
    if name in _LISTS:
        return f"{first},{second}"
    raise ProbingError(
        f"{name} takes one value, and is given both {shorten(first, 200)} and "
        f"{shorten(second, 200)}. Keep one."
    )
