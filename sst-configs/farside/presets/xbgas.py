"""Table III of the xBGAS paper, with RV64GCV cores. The models' own defaults are this machine."""

SETTINGS: dict[str, object] = {}
