import os


class Registry:
    def __init__(self) -> None:
        self.offered: set[str] = set()

    def get_definitions(self, tool_names: set[str], quiet: bool = False) -> list[dict[str, str]]:
        if os.getenv("HERMES_PLUGIN_HOST_PROCESS") == "1":  # an isolated plugin's process has no tools
            return []
        return [{"name": name} for name in tool_names & self.offered]


registry = Registry()
