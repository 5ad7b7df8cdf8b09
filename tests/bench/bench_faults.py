"""A first touch under each allocation mode, with the clearing and the later release of its page."""

from rig import COST, HERE, Row


def measure(rig):
    touch = rig.compile(HERE / "touch.c")
    for mode in ("os", "software", "fixed", "engine"):
        cost = rig.in_spike_instructions(
            lambda timed: 1024 * timed.args[0],
            [touch, 1],
            [touch, 100],
            settings={"alloc.mode": mode},
        )
        yield Row(f"A page touched and released, alloc.mode={mode}", cost, COST)
