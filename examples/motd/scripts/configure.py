"""Stores the settings, which arrive as JSON, beside the program."""

import os
from pathlib import Path

Path(os.environ["folder"], "settings.json").write_text(os.environ["settings"], encoding="utf-8")
