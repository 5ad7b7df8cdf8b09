// Looking at components that are not ours, to check how a script has wired them. Never use this
// while time runs: what a component can see depends on the partitioning.
#pragma once

#include "components/sst/sst.h"

#include <string>

namespace farside::sst {

// SST's record of a component or subcomponent: its type, and the subcomponents in its slots.
SST::ComponentInfo& info_of(SST::BaseComponent& component);

// Null for a component of another rank or thread.
SST::ComponentInfo* find_component(const std::string& name);

}  // namespace farside::sst
