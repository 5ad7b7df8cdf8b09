"""The description of a cluster, and the ways to run a program on it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from farside import catalogue, engines, libraries, plugins, presets, programs
from farside.errors import InputError
from farside.result import Result

if TYPE_CHECKING:
    from farside.wiring.cluster import Components
    from farside.wiring.nodes import Endpoint

PER_RUN = ("program", "args", "out", "chosen")


class _Keys:
    """The keys under one prefix, as attributes."""

    _cluster: Cluster
    _prefix: str

    def __init__(self, cluster: Cluster, prefix: str) -> None:
        vars(self).update(_cluster=cluster, _prefix=prefix)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = self._prefix + name
        if catalogue.is_group(key):
            return _Keys(self._cluster, key + ".")
        try:
            return self._cluster[key]
        except InputError as error:
            raise _UnknownAttributeError(error) from None

    def __setattr__(self, name: str, value: object) -> None:
        try:
            catalogue.check_key(self._prefix + name)
        except InputError as error:
            raise _UnknownAttributeError(error) from None
        self._cluster[self._prefix + name] = value

    def __dir__(self) -> list[str]:
        below = (key for key in catalogue.parameters() if key.startswith(self._prefix))
        return [*super().__dir__(), *{key[len(self._prefix) :].split(".")[0] for key in below}]


class _UnknownAttributeError(InputError, AttributeError):
    pass


class Cluster(_Keys):
    """A whole machine: a preset, and the keys changed since.

    `cluster.nlb.entries = 128` and `cluster["nlb.entries"] = 128` both set the key that
    `--set nlb.entries=128` does. Reading a key gives what was set, or its default.
    """

    _preset: str
    _values: dict[str, object]
    _chosen: set[str]  # The keys set since the preset.

    def __init__(
        self,
        nodes: int | str | None = None,
        preset: str = "xbgas",
        settings: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(self, "")
        vars(self).update(_preset=preset, _values={}, _chosen=set())
        self.update(plugins.load(presets, preset).SETTINGS)
        self._chosen.clear()
        if nodes is not None:
            self["nodes"] = nodes
        self.update(settings or {})

    def __getitem__(self, key: str) -> Any:
        default = catalogue.parameters()[catalogue.check_key(key)]["default"]
        return self._values.get(key, int(default) if default.isdigit() else default)

    def __setitem__(self, key: str, value: object) -> None:
        if key in PER_RUN:
            raise InputError(f"'{key}' belongs to a run, not to the cluster; pass it to the run")
        self._values[catalogue.check_key(key)] = value
        self._chosen.add(key)

    def __copy__(self) -> Cluster:
        return Cluster(None, self._preset, {key: self._values[key] for key in self._chosen})

    def __repr__(self) -> str:
        return f"Cluster(settings={self._values})"

    def update(self, settings: Mapping[str, object]) -> None:
        for key, value in settings.items():
            self[key] = value

    def job(
        self,
        program: str | os.PathLike[str],
        args: str | Iterable[object] = (),
        out: str | os.PathLike[str] | None = None,
    ) -> dict[str, str]:
        """The text of every key that a run of `program` gives the simulator."""
        job = {
            key: programs.join_words(value)
            if key == "env" and isinstance(value, Iterable)
            else str(value)
            for key, value in self._values.items()
        }
        for key in job.keys() & {"stdin", "os.writable"}:  # A shell leaves ~ alone after =.
            job[key] = ":".join(map(os.path.expanduser, job[key].split(":")))
        job |= libraries.image_for(job)
        job["chosen"] = " ".join(sorted(self._chosen))
        job["program"] = str(programs.locate(program))
        job["args"] = programs.join_words(args)
        if out is not None:
            job["out"] = os.path.abspath(os.path.expanduser(out))
        return job

    def run(
        self,
        program: str | os.PathLike[str],
        args: str | Iterable[object] = (),
        *,
        out: str | os.PathLike[str] | None = None,
        engine: str | None = None,
        ranks: int = 1,
        threads: int = 1,
    ) -> Result:
        """Runs a file or a bundled workload on every node.

        `out` must be new or empty; by default it is the next free `results/PROGRAM-N`. The engine
        is `embedded` unless ranks, threads or a model ask for `sst`. Refused input raises
        InputError. A run that starts returns its result, whatever its `status`. Ctrl-C still
        raises KeyboardInterrupt, once the result is written, and gives that as its `result`.
        """
        return engines.run(self.job(program, args, out), engine, ranks, threads)

    def build(
        self,
        program: str | os.PathLike[str],
        args: str | Iterable[object] = (),
        *,
        out: str | os.PathLike[str] | None = None,
    ) -> Components:
        """Inside an `sst` script: creates the whole cluster's components and returns them."""
        from farside.wiring.cluster import build

        return build(self.job(program, args, out))

    def endpoint(
        self,
        program: str | os.PathLike[str],
        args: str | Iterable[object] = (),
        *,
        out: str | os.PathLike[str] | None = None,
    ) -> Endpoint:
        """Inside an `sst` script: the nodes alone, for the `build` of a Merlin topology."""
        from farside.wiring.nodes import Endpoint

        job = {**self.job(program, args, out), "network.model": "merlin"}
        return Endpoint(job, own_network=True)
