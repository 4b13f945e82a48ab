"""Colours, icons and the style sheet. Light and dark follow the system unless the user chooses."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from photosum_desktop.bundled import bundled

APPEARANCES = ("System", "Light", "Dark")
ACCENT, PINNED, REJECTED = "#2f6fed", "#d97706", "#dc2626"
SERIES = ("#2f6fed", "#f59e0b", "#10b981", "#ec4899", "#8b5cf6", "#06b6d4", "#ef4444", "#84cc16")  # cameras, subjects
GREY = "#85858f"  # reads on light and on dark
_Role = QPalette.ColorRole
_COLOURS = {  # light, dark
    (_Role.Window,): ("#f4f4f6", "#232327"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#18181b"),
    (_Role.AlternateBase, _Role.Midlight): ("#e8e8ec", "#303036"),
    (_Role.Button, _Role.Light): ("#ffffff", "#3a3a41"),
    (_Role.Mid, _Role.Dark): ("#d4d4da", "#45454d"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1c1c20", "#ececf0"),
    (_Role.PlaceholderText,): ("#6c6c76", "#9d9da8"),
    (_Role.Highlight, _Role.Accent, _Role.Link): (ACCENT, "#4c86f5"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
}


def apply_theme(appearance: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark, palette = appearance == "Dark" or (appearance == "System" and system_is_dark), QPalette()
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(GREY))
    application.setPalette(palette)
    application.setStyleSheet(bundled("resources", "window.qss").read_text("utf-8"))


@cache
def _outlines() -> dict[str, dict[str, str]]:
    return tomllib.loads(bundled("resources", "icons.toml").read_text("utf-8"))


def _drawn(name: str, colour: str) -> QPixmap:
    filled = name in _outlines()["filled"]
    path = _outlines()["filled" if filled else "outlined"][name]
    style = f'fill="{colour if filled else "none"}" stroke="{colour}" stroke-width="2" stroke-linejoin="round"'
    drawn = QPixmap()
    drawn.loadFromData(f'<svg viewBox="0 0 24 24" width="64" height="64"><path d="{path}" {style}/></svg>'.encode())
    return drawn


@cache
def icon(name: str, colour: str = GREY) -> QIcon:
    made = QIcon(_drawn(name, colour))
    made.addPixmap(_drawn(name, "white"), QIcon.Mode.Selected)
    return made


def app_icon() -> QIcon:
    return QIcon(str(bundled("resources", "icon.svg")))
