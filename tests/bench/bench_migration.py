"""A thread's trip to the vector core and back, with its registers' memory traffic."""

from rig import COST, Row


def measure(rig):
    for mode, route in (("fast", "trap"), ("affinity", "pin")):
        cost = rig.in_spike_instructions(
            lambda timed: timed.args[0],
            ["round-trip", route, 1],
            ["round-trip", route, 50000],
            preset="migration",
            settings={"migration.mode": mode},
        )
        yield Row(f"A migration and its return, migration.mode={mode}", cost, COST)
