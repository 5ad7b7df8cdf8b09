// The options that `sst` was started with, or that its script set. SST offers components no view of
// them, and a hand-wired script passes through none of Farside's Python.
#pragma once

namespace farside::sst {

unsigned threads_per_rank();

// Throws InputError for an option under which SST would give a wrong result or abort.
void refuse_unsupported_options();

}  // namespace farside::sst
