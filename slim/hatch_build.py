"""Take the library from outside this folder. A symbolic link would not survive every checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IncludeLibrary(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        here = Path(self.root)
        is_unpacked_sdist = (here / "PKG-INFO").exists()
        project = here if is_unpacked_sdist else here.parent
        destination = "src/handrail" if self.target_name == "sdist" else "handrail"
        build_data["force_include"][str(project / "src/handrail")] = destination
