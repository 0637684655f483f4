"""Opening the Runtime view."""

from atlas_editor.editor.actions import Menus
from atlas_editor.editor.tabs.atlas import AtlasTab


def install(menus: Menus) -> None:
    workspace = menus.workspace

    def show() -> None:
        from atlas_editor.editor.runtime_view.tab import RuntimeTab

        if not isinstance(source := workspace.tab, AtlasTab):
            return
        for tab in workspace.tabs:
            if isinstance(tab, RuntimeTab) and tab.source is source:
                workspace.activate(tab)
                return
        workspace.add(RuntimeTab(source))

    menus.add(
        "Tools", "Runtime View", show, "Ctrl+R", when=lambda: isinstance(workspace.tab, AtlasTab)
    )
