"""Options that several commands share."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import click

type _Decorator = Callable[[Any], Any]


def together(*decorators: _Decorator) -> _Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


class Number(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = float(super().convert(value, param, ctx))
        return number if math.isfinite(number) else self.fail(f"{value} is not a finite number.", param, ctx)


class _Date(click.ParamType):
    """To wall-clock seconds: the start of a year, month, day or time, or else its end."""

    name = "date"

    def __init__(self, *, end: bool) -> None:
        self._end = end

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            if match := re.fullmatch(r"(\d{4})(?:-(\d\d))?", value):
                date = datetime(int(match[1]), int(match[2] or 1), 1)
                if self._end:
                    date = (date + timedelta(31 if match[2] else 366)).replace(day=1)
            else:
                date = datetime.fromisoformat(value).replace(tzinfo=None)
                date += self._end * (timedelta(days=1) if len(value) <= 10 else timedelta(seconds=1))
        except ValueError, OverflowError:
            self.fail(f"{value} is not a date like 2024, 2024-05, 2024-05-14 or 2024-05-14T18:30.", param, ctx)
        return (date - datetime(1970, 1, 1)).total_seconds()


def folders(*, required: bool = False) -> _Decorator:
    metavar = "FOLDER..." if required else "[FOLDER...]"
    return click.argument("folders", nargs=-1, required=required, metavar=metavar, type=click.Path(readable=False))


library: _Decorator = together(
    click.option("--library", "file", metavar="FILE", type=click.Path(), help="A library other than your usual one."),
    click.option("--model", metavar="NAME|FILE", help="dinov2-small (the default), alexnet, or a file of either."),
    click.option("--offline", is_flag=True, help="Never download a model."),
)
as_json: _Decorator = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
report: _Decorator = together(
    as_json,
    click.option("--from", "start", type=_Date(end=False), help="Only photos from this year, month, day or time on."),
    click.option("--to", "stop", type=_Date(end=True), help="Only photos up to and including this one."),
    library,
)
