#include "components/node/catalogue.h"

#include "components/alloc/valinor_engine.h"
#include "components/core/in_order_core.h"
#include "components/memory/builtin_memory.h"
#include "components/mmu/sv39_mmu.h"
#include "components/vector/ara_unit.h"
#include "components/xbgas/lru_nlb.h"
#include "components/xbgas/xbgas_nic.h"

namespace farside {

NodeParts builtin_parts(Config& config) {
  return {factory_of<InOrderCore>(config),
          factory_of<Sv39Mmu>(config),
          factory_of<LruNlb>(config),
          factory_of<XbgasNic>(config),
          factory_of<BuiltinMemory>(config),
          factory_of<AraUnit>(config),
          factory_of<alloc::ValinorEngine>(config)};
}

std::vector<Statistic> all_statistics() {
  std::vector<Statistic> all;
  for (const auto& part :
       {Node::statistics(), InOrderCore::statistics(), Sv39Mmu::statistics(), LruNlb::statistics(),
        XbgasNic::statistics(), BuiltinMemory::statistics(), AraUnit::statistics(),
        alloc::ValinorEngine::statistics()}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace farside
