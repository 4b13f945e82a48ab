"""Every command of the window, as data. Menus, keys, the context menu and the help sheet all come from here."""

from dataclasses import dataclass
from enum import Enum, auto


class Needs(Enum):
    NOTHING = auto()
    PHOTOS = auto()
    SELECTION = auto()


@dataclass(frozen=True)
class Action:
    name: str  # the method of `Commands`
    text: str
    keys: tuple[str, ...] = ()
    needs: Needs = Needs.PHOTOS
    on_photos: bool = False  # its keys work only in the grid and the viewer, as other widgets need them


def _on_selection(name: str, text: str, *keys: str) -> Action:
    return Action(name, text, keys, Needs.SELECTION)


MENUS: dict[str, list[Action | None]] = {  # None is a separator
    "File": [
        Action("add_folder", "Add Folder…", ("Ctrl+O",), Needs.NOTHING),
        Action("rescan", "Rescan Folders", ("Ctrl+R",), Needs.NOTHING),
        Action("show_problems", "Problems…", (), Needs.NOTHING),
        Action("switch_library", "Try the Sample Library", (), Needs.NOTHING),
        None,
        Action("save", "Save Summary…", ("Ctrl+S",)),
        Action("export", "Export…", ("Ctrl+E",)),
        None,
        Action("preferences", "Preferences…", ("Ctrl+,",), Needs.NOTHING),
        Action("quit", "Quit", ("Ctrl+Q",), Needs.NOTHING),
    ],
    "Edit": [
        Action("undo", "Undo", ("Ctrl+Z",), Needs.NOTHING),
        Action("redo", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), Needs.NOTHING),
        None,
        Action("select_all", "Select All", ("Ctrl+A",)),
        Action("find", "Search", ("Ctrl+F", "/"), Needs.NOTHING),
        None,
        Action("propose_again", "Propose Again"),
    ],
    "Photo": [
        _on_selection("pin", "Pin", "P"),
        _on_selection("reject", "Reject", "X"),
        _on_selection("clear", "Clear Pin or Rejection", "U"),
        _on_selection("swap", "Swap", "W"),
        None,
        Action("open", "Open", ("Return", "Enter", "Space"), Needs.SELECTION, on_photos=True),
        _on_selection("compare", "Compare Stack or Selection", "C"),
        _on_selection("toggle_stack", "Open or Close Stack", "O"),
        _on_selection("more_like_this", "More Like This", "L"),
        None,
        _on_selection("show_in_folder", "Show in Folder", "Ctrl+Shift+O"),
        _on_selection("export_selection", "Export Selection…"),
    ],
    "Event": [
        _on_selection("merge", "Merge with Previous", "M"),
        _on_selection("split", "Split Here", "S"),
        _on_selection("rename", "Rename…", "R", "F2"),
        _on_selection("set_cover", "Set as Cover", "K"),
        None,
        _on_selection("find_subjects", "Find Subjects…", "F"),
    ],
    "Cameras": [
        Action("repair_clocks", "Repair Clocks…"),
        _on_selection("same_time", "Mark Two Photos as Simultaneous"),
        Action("date_undated", "Date Undated Photos…"),
        None,
        Action("storyline", "Storyline…"),
    ],
    "View": [
        Action("toggle_all", "Summary or All Photos", ("A",)),
        Action("coarser", "Coarser Events", ("[",)),
        Action("finer", "Finer Events", ("]",)),
        None,
        Action("zoom_in", "Larger Thumbnails", ("+", "=", "Ctrl++")),
        Action("zoom_out", "Smaller Thumbnails", ("-", "Ctrl+-")),
        _on_selection("actual_size", "Zoom to 100%", "Z"),
        Action("slideshow", "Slideshow", ("F5",)),
        Action("toggle_inspector", "Show or Hide Inspector", ("I",)),
        Action("back", "Back", ("Esc",), Needs.NOTHING),
    ],
    "Help": [
        Action("show_keys", "Keyboard Shortcuts", ("?", "F1"), Needs.NOTHING),
        Action("about", "About PhotoSum", (), Needs.NOTHING),
    ],
}
CONTEXT_MENUS = ("Photo", "Event")
ACTIONS = [action for actions in MENUS.values() for action in actions if action]
