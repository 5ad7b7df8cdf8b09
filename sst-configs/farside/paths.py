"""Where the build puts its products inside the installed package."""

from pathlib import Path

BUILT = Path(__file__).resolve().parent / "built"
ENGINE = BUILT / "farside-engine"
MODELS = BUILT / "libfarside-models.so"
CATALOGUE = BUILT / "catalogue.json"
GUEST = BUILT / "guest"
WORKLOADS = BUILT / "workloads"
SOURCES = BUILT / "include"  # The models' headers, and the element library's sources.
# Each holds only what `sst` should see: the element library, if the build found an SST, and a way
# to import this package.
ELEMENTS = BUILT / "elements"
PYTHON_FOR_SST = BUILT / "python"
