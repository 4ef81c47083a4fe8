"""Print each dependency at the lowest version that pyproject.toml allows, as constraints for pip."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
print("\n".join(dependency.replace(">=", "==") for dependency in project["dependencies"] if ">=" in dependency))
print("click==8.3.0")  # the oldest typer takes any click, but with 8.5 it leaves out the help of arguments
