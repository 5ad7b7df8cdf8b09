"""Vector matmul of 128 by 128 doubles, against bare Spike running the same kernel and data."""

from rig import HERE, RATE, Row

ROUNDS = 16


def measure(rig):
    def of_spike(vlen, settings):
        spike = [
            rig.spike_seconds(HERE / "matmul.c", f"-DROUNDS={rounds}", isa=f"rv64gcv_zvl{vlen}b")
            for rounds in (1, 1 + ROUNDS)
        ]
        ours = [
            rig.run("matmul", "vector", 128, rounds, **settings).cost.cpu
            for rounds in (1, 1 + ROUNDS)
        ]
        return (spike[1] - spike[0]) / (ours[1] - ours[0])

    araos = rig.median(lambda: of_spike(2048, {"preset": "araos"}))
    yield Row("Vector matmul, araos preset (VLEN 2048), embedded", araos, RATE, 0.7)
    default = rig.median(lambda: of_spike(128, {}))
    yield Row("Vector matmul, default preset (VLEN 128), embedded", default, RATE)
