"""Keeping exceptions out of Qt's C++, where PySide can crash on them."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any


def is_called_by_qt(name: str) -> bool:
    return name.endswith("Event") or name == "scrollContentsBy"


def _reporting(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return call


def guarded[Widget: type](widget: Widget) -> Widget:
    """For every widget that handles events: an exception in a handler goes to `sys.excepthook`."""
    for name, method in list(vars(widget).items()):
        if is_called_by_qt(name):
            setattr(widget, name, _reporting(method))
    return widget
