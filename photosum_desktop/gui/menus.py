"""Menus and shortcuts, built from the table of actions."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from photosum_desktop.gui.actions import ACTIONS, CONTEXT_MENUS, MENUS, Needs
from photosum_desktop.gui.inspector import ALTERNATIVES
from photosum_desktop.gui.widgets import ask_text

if TYPE_CHECKING:
    from photosum_desktop.gui.window import Window


def make_actions(window: QWidget, photo_views: Sequence[QWidget], run: Callable[..., object]) -> dict[str, QAction]:
    """`run` takes an action's name, and any arguments."""
    made = {}
    for action in ACTIONS:
        made[action.name] = item = QAction(action.text, window)
        item.setShortcuts([QKeySequence(keys) for keys in action.keys])
        item.triggered.connect(lambda _=False, name=action.name: run(name))
        if action.on_photos:
            item.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        for widget in photo_views if action.on_photos else [window]:
            widget.addAction(item)
    for number in range(ALTERNATIVES):
        item = QAction(window, shortcut=QKeySequence(str(number + 1)))
        item.triggered.connect(lambda _=False, number=number: run("swap", number))
        window.addAction(item)
    return made


def fill_menu(menu: QMenu, actions: Mapping[str, QAction], *titles: str) -> None:
    for title in titles:
        for action in [*MENUS[title], None]:
            menu.addAction(actions[action.name]) if action else menu.addSeparator()


def enable_actions(window: Window) -> None:
    summary, choices = window.desk.summary, window.desk.library.choices
    has = {Needs.NOTHING: True, Needs.PHOTOS: bool(summary), Needs.SELECTION: bool(window.selection.rows)}
    for action in ACTIONS:
        window.actions_by_name[action.name].setEnabled(has[action.needs])
    for name, edit in (("undo", choices.next_undo), ("redo", choices.next_redo)):
        window.actions_by_name[name].setText(f"{name.title()} {edit or ''}".strip())


def _pop_up(menu: QMenu, at: QPoint) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at)


def photo_menu(window: Window, at: QPoint) -> None:
    fill_menu(menu := QMenu(window), window.actions_by_name, *CONTEXT_MENUS)
    _pop_up(menu, at)


def sidebar_menu(window: Window, point: QPoint) -> None:
    desk, menu, library = window.desk, QMenu(window), window.desk.library
    target = window.sidebar.target(window.sidebar.itemAt(point))
    if isinstance(target, str):
        menu.addAction("Delete Summary", lambda: window.delete_summary(target))
    elif target and target.folders:
        folder = target.folders[0]
        question = "Whose cameras took these photos? This tells two phones of one model apart."

        def set_owner(name: str) -> None:
            desk.edit(lambda *_: library.set_owner(folder, name))

        menu.addAction("Set Owner…", lambda: ask_text(window, "Set Owner", question, "", set_owner))
        if folder in library.folders:
            menu.addAction("Remove from Library", lambda: window.remove_folder(folder))
    menu.addSeparator()
    menu.addActions([window.actions_by_name[name] for name in ("add_folder", "rescan")])
    _pop_up(menu, window.sidebar.viewport().mapToGlobal(point))
