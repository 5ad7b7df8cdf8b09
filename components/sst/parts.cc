// Farside's own models as subcomponents. Each is what its slot holds if a script leaves it empty.
#include "components/alloc/valinor_engine.h"
#include "components/core/in_order_core.h"
#include "components/memory/builtin_memory.h"
#include "components/mmu/sv39_mmu.h"
#include "components/sst/slots.h"
#include "components/vector/ara_unit.h"
#include "components/xbgas/lru_nlb.h"
#include "components/xbgas/xbgas_nic.h"

namespace farside::sst {

class CorePart final : public Provider<CoreSlot, InOrderCore> {
 public:
  FARSIDE_SST_SUBCOMPONENT(CorePart, "InOrderCore", "Spike under an in-order pipeline",
                           farside::sst::CoreSlot)
  using Provider::Provider;
};

class MmuPart final : public Provider<MmuSlot, Sv39Mmu> {
 public:
  FARSIDE_SST_SUBCOMPONENT(MmuPart, "Sv39Mmu", "TLBs and a page walker, for each core and the NIC",
                           farside::sst::MmuSlot)
  using Provider::Provider;
};

class VectorPart final : public Provider<VectorSlot, AraUnit> {
 public:
  FARSIDE_SST_SUBCOMPONENT(VectorPart, "AraUnit", "A decoupled vector unit in the style of Ara2",
                           farside::sst::VectorSlot)
  using Provider::Provider;
};

class NlbPart final : public Provider<NlbSlot, LruNlb> {
 public:
  FARSIDE_SST_SUBCOMPONENT(NlbPart, "LruNlb", "A fully associative namespace lookaside buffer",
                           farside::sst::NlbSlot)
  using Provider::Provider;
};

class NicPart final : public Provider<NicSlot, XbgasNic> {
 public:
  FARSIDE_SST_SUBCOMPONENT(NicPart, "XbgasNic", "The xBGAS network interface",
                           farside::sst::NicSlot)
  using Provider::Provider;
};

class EnginePart final : public Provider<EngineSlot, alloc::ValinorEngine> {
 public:
  FARSIDE_SST_SUBCOMPONENT(EnginePart, "ValinorEngine",
                           "A programmable allocation engine; absent under alloc.mode=os",
                           farside::sst::EngineSlot)
  using Provider::Provider;
};

class MemoryPart final : public Provider<MemorySlot, BuiltinMemory> {
 public:
  FARSIDE_SST_SUBCOMPONENT(MemoryPart, "BuiltinMemory", "The fast L2 and DRAM, inside the node",
                           farside::sst::MemorySlot)
  MemoryPart(SST::ComponentId_t id, SST::Params& params) : Provider(id, params) {
    values["memory.model"] = "builtin";
  }
};

}  // namespace farside::sst
