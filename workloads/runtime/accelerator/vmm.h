// What the offload's entry needs of the VMM library.
#pragma once

void farside_vmm_start(void);
// The miss-handling thread.
[[noreturn]] void farside_vmm_serve(void);
