// A decoupled vector unit in the style of Ara2, with the address translation of AraOS.
//
// The core offers an instruction once all earlier ones have committed, and commits it on the unit's
// answer. Arithmetic is answered as it enters the unit, an access once its last address is
// translated, and a move to a scalar register when the value is back. This class is that dialogue;
// work.h prices an instruction, sequencer.h places it, and memory_channel.h moves its data.
#pragma once

#include <memory>
#include <vector>

#include "components/base/wiring.h"
#include "components/vector/address_generator.h"
#include "components/vector/layouts.h"
#include "components/vector/schedule.h"

namespace farside {

class AraUnit final : public VectorUnit {
 public:
  using Settings = VectorParams;

  // Counted from the registers in CVA6's and Ara2's RTL.
  static constexpr Cycle core_to_unit = 2;
  static constexpr Cycle answer_to_offer = 3;  // Write back, commit, and the next one's way here.
  static constexpr Cycle issue_to_address = 3;

  static std::vector<Statistic> statistics() { return declarations_of(VectorStats{{"vector"}}); }

  AraUnit(const Settings& settings, const VectorWiring& wiring);

  Step start(std::uint32_t bits, Cycle now, std::uint64_t scalars) override;
  Step move_state(unsigned part, Address physical, bool save, Cycle now) override;
  Step resume() override;
  Step translated(std::optional<Address> physical, Cycle now) override;
  Cycle idle() const override { return schedule_->idle(); }
  Mmu& mmu() override { return mmu_; }
  void report_to(Client& client) override { client_ = &client; }

 private:
  enum class Stage : std::uint8_t { configure, issue, result, addresses };

  Step dispatch(Address base, Address stride);
  Step configure();
  Step issue();
  Step await_result();
  Step generate_addresses();
  void send(const AddressGenerator::Request& request, Address physical);
  void close_access();
  Step answer(Cycle cycle, bool core_waits);
  Span run(const Work& work, Cycle issued);
  void publish_order();

  Settings settings_;
  isa::Hart& hart_;
  unsigned register_bits_;
  std::unique_ptr<Mmu> own_mmu_;
  Mmu& mmu_;
  Cache& l1d_;
  Client* client_ = nullptr;
  VectorStats stats_;
  Layouts layouts_;
  Schedule schedule_;
  MemoryChannel channel_;

  Places unanswered_;
  Cycle offers_ = 0;   // When the core can offer another instruction.
  Cycle accepts_ = 0;  // When the dispatcher can take another.
  Cycle issues_ = 0;   // When the sequencer can.

  // The instruction in hand.
  Stage stage_ = Stage::configure;
  isa::VectorInstruction instruction_;
  Work work_;
  bool drains_ = false, returns_length_ = false;  // Of a vsetvl.
  bool for_kernel_ = false;
  std::uint32_t misfits_ = 0;
  Cycle core_cycle_ = 0;
  Cycle cycle_ = 0;  // How far it has got.
  Cycle last_index_ = 0;
  AddressGenerator addresses_;
  const MemoryChannel::Transfer* transfer_ = nullptr;
};

}  // namespace farside
