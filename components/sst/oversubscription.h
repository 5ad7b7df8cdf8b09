// More ranks and threads than the host has cores. SST's ranks and threads spin while they wait for
// each other, so one that shares its core keeps the very one that it waits for from running.
//
// Ranks are made to yield the core as they wait, from the moment that this library is loaded.
#pragma once

namespace farside::sst {

// Throws InputError for what cannot be made to yield: threads, or the ranks of an older MPICH.
void refuse_oversubscription();

}  // namespace farside::sst
