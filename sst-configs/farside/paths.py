"""Where the build puts its products inside the installed package."""

from pathlib import Path

BUILT = Path(__file__).resolve().parent / "built"
ENGINE = BUILT / "farside-engine"
CATALOGUE = BUILT / "catalogue.json"
GUEST = BUILT / "guest"
WORKLOADS = BUILT / "workloads"
# Each holds only what `sst` should see: the element library, and a way to import this package.
ELEMENTS = BUILT / "elements"
PYTHON_FOR_SST = BUILT / "python"
