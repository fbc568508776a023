class Registry:
    def __init__(self) -> None:
        self.offered: set[str] = set()

    def get_definitions(self, tool_names: set[str], quiet: bool = False) -> list[dict[str, str]]:
        return [{"name": name} for name in tool_names & self.offered]


registry = Registry()
