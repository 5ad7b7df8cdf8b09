// Runs `int bench(void)` on Spike with no operating system, and exits with its result.
        .section .text.start, "ax"
        .globl bare_start
bare_start: la sp, stack_top
        li t0, 0x6600  // Switches the floating-point and vector units on.
        csrs mstatus, t0
        call bench
        slli a0, a0, 1
        ori a0, a0, 1
        sd a0, tohost, t0
1:      j 1b

        .data
        .balign 64
        .globl tohost, fromhost
tohost: .dword 0
        .balign 64
fromhost: .dword 0

        .bss
        .balign 16
        .zero 65536
stack_top:
