"""The vector and the accelerator's workloads, with their smallest useful arguments."""

VECTOR_WORKLOADS = {
    "matmul": [32],
    "axpy": [1001, 2],
    "jacobi-2d": [21, 3],
    "pathfinder": [301, 9],
    "vector-spmv": [100, 40],
    "vector-stencil": [40, 3, 5],
}
ACCELERATOR_WORKLOADS = {
    "rab-miss": [40, 100],
    "pointer-chasing": [150, 1036, 10, 600],
    "forest": [9, 1036, 10, 30],
    "memory-copy": [160, 2, 1],
    "pagerank": [300, 2, 1200],
    "hough": [2, 8, 16],
    "faces": [4, 26],
}
