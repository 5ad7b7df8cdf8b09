"""For each bundled workload, a machine and arguments that keep the host busy for about a second."""

CLUSTER = {"nodes": 64}
ACCELERATED = {"preset": "rab"}
MIGRATING = {"preset": "migration"}
VECTORS = {"preset": "araos"}

LARGE = {
    "alignment": (CLUSTER, "128 96"),
    "all_to_all": (CLUSTER, "4096 4"),
    "axpy": (VECTORS, "vector 65536 100"),
    "bfs": (CLUSTER, "256 8"),
    "collectives": (CLUSTER, "64 4"),
    "dgemm": (MIGRATING, "trap 43 1400 100"),
    "faces": (ACCELERATED, ""),
    "forest": (ACCELERATED, "16 28 10 10000"),
    "gather": (CLUSTER, "4096"),
    "growth": (CLUSTER, "16 32"),
    "gups": (CLUSTER, "10 4096"),
    "hough": (ACCELERATED, ""),
    "incast": (CLUSTER, "64 4096"),
    "integer_sort": (CLUSTER, "8192"),
    "jacobi-2d": (VECTORS, "vector 258 40"),
    "json": ({}, "15000"),
    "latency": ({"nodes": 2}, "8388608"),
    "matmul": ({}, "scalar 128 4"),
    "median": ({}, "15000"),
    "memory-copy": (ACCELERATED, "4096 16"),
    "pagerank": (ACCELERATED, "10000 4 40000"),
    "pathfinder": (VECTORS, "vector 8192 256"),
    "pointer-chasing": (ACCELERATED, "20000 44 10 80000"),
    "rab-miss": (ACCELERATED, "2048 40000"),
    "random_get": (CLUSTER, "2048"),
    "random_put": (CLUSTER, "2048"),
    "round-trip": (MIGRATING, "trap 20000"),
    "scatter": (CLUSTER, "4096"),
    "sortmix": ({}, "65536 4"),
    "spmv": ({}, "15000"),
    "stencil": (CLUSTER, "64 4"),
    "switches": (VECTORS, "vector 10000"),
    "transfers": ({"nodes": 6}, "32768"),
    "transpose": ({}, "15000"),
    "vector-spmv": (VECTORS, "vector 32768"),
    "vector-stencil": (CLUSTER, "vector 258 32 4"),
    "vvadd": ({}, "15000"),
}
