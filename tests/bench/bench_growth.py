"""What must not get dearer as a program grows, or as it is watched."""

from rig import HERE, Row

from support import ROOT


def measure(rig):
    def ratio(count, one, other):
        return rig.median(lambda: rig.seconds_each(count, *one) / rig.seconds_each(count, *other))

    mappings = rig.compile(HERE / "mappings.c")
    many, few = ([[mappings, 1], [mappings, count]] for count in (30_000, 3000))
    dearer = ratio("os.system_calls", many, few)
    yield Row("A mapping among 60,000, against one among 6,000", dearer, "times", at_most=2)

    functions = rig.compile(ROOT / "tests" / "guests" / "functions.c")
    many, few = ([[functions, ran, 1], [functions, ran, 200_000]] for ran in (1024, 3))
    dearer = ratio(lambda timed: timed.args[1], many, few)
    yield Row(
        "A region marker after 1,024 functions, against after 3", dearer, "times", at_most=1.5
    )

    def seconds(timeline):
        settings = {"trace.timeline": timeline}
        return rig.run("sortmix", 16384, 9, settings=settings).cost.cpu

    dearer = rig.median(lambda: seconds("on") / seconds("off"))
    yield Row("sortmix with a timeline, against without", dearer, "times", at_most=3)
