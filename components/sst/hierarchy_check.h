// Checks the memHierarchy below a node before time starts, by following each address through the
// routing tables that its components exchanged in init(). memHierarchy itself aborts in mid-run at
// an address that nothing serves, and of two that serve one it silently takes the first.
//
// It stops at a component of another rank or thread, or of a kind that it does not know.
#pragma once

#include "components/sst/sst.h"

#include <string>

#include "components/base/units.h"

namespace farside::sst {

// Throws InputError unless exactly one memory serves each line up to `capacity`, and a cache that
// is next to the interface accepts writes.
void check_routes(SST::BaseComponent& interface, Bytes capacity, Bytes line);

// What a gap breaks, and how to mend it.
std::string range_rule(Bytes capacity);

}  // namespace farside::sst
