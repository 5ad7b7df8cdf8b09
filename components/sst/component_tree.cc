#include "components/sst/component_tree.h"

#include <sst/core/interactiveConsole.h>

#include <unordered_map>

namespace farside::sst {

// The member is private, and only an explicit instantiation may name such a one.
template <auto Member>
struct InfoAccess {
  friend SST::ComponentInfo& info_of(SST::BaseComponent& component) { return *(component.*Member); }
};
template struct InfoAccess<&SST::BaseComponent::my_info_>;

namespace {

// SST lists a thread's components only to its debugging consoles.
class ComponentIndex final : SST::InteractiveConsole {
 public:
  ComponentIndex() {
    auto* const all = getComponentObjectMap();
    for (const auto& [name, object] : all->getVariables())
      by_name[name] = &info_of(*static_cast<SST::BaseComponent*>(object->getAddr()));
    all->decRefCount();
  }

  std::unordered_map<std::string, SST::ComponentInfo*> by_name;

 private:
  int execute(const std::string& /*message*/) override { return DONE; }
  void summary() override {}
};

}  // namespace

SST::ComponentInfo* find_component(const std::string& name) {
  thread_local const ComponentIndex index;
  const auto found = index.by_name.find(name);
  return found == index.by_name.end() ? nullptr : found->second;
}

}  // namespace farside::sst
