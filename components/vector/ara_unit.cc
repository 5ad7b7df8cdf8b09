#include "components/vector/ara_unit.h"

#include <bit>

#include "isa/fields.h"

namespace farside {
namespace {

using Instruction = isa::VectorInstruction;
using Kind = Instruction::Kind;
using Need = VectorUnit::Step::Need;

constexpr VectorUnit::Step await_reply{Need::reply};

// Whether a vsetvl of any kind makes register groups smaller. The sequencer knows a group by its
// first register, so it would miss hazards on the others.
bool splits_groups(isa::Fields word, const isa::Hart& hart, std::uint64_t vtype) {
  const std::uint64_t wanted = word.at(31, 30) == 2 ? hart.x[word.rs2()] : word.at(22, 20);
  return isa::lmul_shift(vtype) > std::max(isa::lmul_shift(wanted), 0);
}

}  // namespace

AraUnit::AraUnit(const Settings& settings, const VectorWiring& wiring)
    : settings_(settings),
      hart_(wiring.hart),
      register_bits_(static_cast<unsigned>(8 * hart_.vector_bytes())),
      own_mmu_(settings.translation == Settings::Translation::own ? wiring.new_mmu() : nullptr),
      mmu_(own_mmu_ ? *own_mmu_ : wiring.mmu),
      l1d_(wiring.l1d),
      stats_{{"vector", wiring.core}},
      layouts_(register_bits_),
      schedule_(settings),
      channel_(settings, wiring.memory, wiring.l1d,
               [this](Cycle cycle) {
                 schedule_.catch_up();
                 publish_order();
                 client_->vector_progress(cycle);
               }),
      unanswered_(settings.dispatch_queue) {
  wiring.node.stats.push_back(&stats_);
}

VectorUnit::Step AraUnit::start(std::uint32_t bits, Cycle now, std::uint64_t scalars) {
  const isa::Fields word{bits};
  const isa::VectorShape shape = hart_.vector_shape();
  instruction_ = isa::decode_vector(bits, shape, register_bits_);
  ++stats_.instructions;
  for_kernel_ = false;
  // The scalar instructions since the last vector one commit after it, one a cycle.
  core_cycle_ = std::max(now, unanswered_.free());
  cycle_ = std::max({core_cycle_ + core_to_unit, offers_ + scalars, accepts_});
  if (instruction_.kind == Kind::configure) {
    stage_ = Stage::configure;
    drains_ = splits_groups(word, hart_, shape.vtype);
    returns_length_ = word.rd() != 0;
    return configure();
  }
  const std::uint64_t scalar = instruction_.offset == Instruction::Offset::immediate ? word.rs1()
                               : instruction_.offset == Instruction::Offset::one
                                   ? 1
                                   : hart_.x[word.rs1()];
  work_ = work_of(instruction_, std::min<std::uint64_t>(scalar, register_bits_), settings_);
  return dispatch(hart_.x[word.rs1()], hart_.x[word.rs2()]);
}

// As Linux does it: bytes, in groups of eight registers.
VectorUnit::Step AraUnit::move_state(unsigned part, Address physical, bool save, Cycle now) {
  constexpr unsigned registers = 32 / state_parts;
  const isa::VectorOperand group{static_cast<std::uint8_t>(part * registers), registers, 8};
  instruction_ = {.kind = save ? Kind::store : Kind::load, .end = registers * register_bits_ / 8};
  (save ? instruction_.sources[1] : instruction_.destination) = group;
  for_kernel_ = true;
  core_cycle_ = now;
  cycle_ = std::max(now + core_to_unit, accepts_);
  work_ = work_of(instruction_, 0, settings_);
  return dispatch(physical + Bytes{part} * instruction_.end, 0);
}

VectorUnit::Step AraUnit::dispatch(Address base, Address stride) {
  const bool has_result = instruction_.destination.count == 0 && !instruction_.is_memory();
  if (instruction_.begin == instruction_.end && !has_result) return answer(cycle_, false);
  if (instruction_.is_memory()) {
    addresses_ = {instruction_,
                  {base, stride, hart_.vector_registers(), register_bits_ / 8U},
                  settings_.bus()};
  }
  misfits_ = layouts_.misfits(instruction_);
  layouts_.note(instruction_);
  stage_ = Stage::issue;
  return issue();
}

VectorUnit::Step AraUnit::resume() {
  switch (stage_) {
    case Stage::configure:
      return configure();
    case Stage::issue:
      return issue();
    case Stage::result:
      return await_result();
    default:
      return generate_addresses();
  }
}

VectorUnit::Step AraUnit::configure() {
  if (drains_) {
    if (idle() >= unknown) return await_reply;
    accepts_ = std::max(cycle_, idle());
  }
  return answer(cycle_, returns_length_);
}

Span AraUnit::run(const Work& work, Cycle issued) {
  if (work.pipe <= Pipe::mask) {
    stats_.busy[static_cast<std::size_t>(work.pipe)] += work.busy + work.tail;
  }
  // The dispatcher's register is free once the sequencer has taken what it holds.
  accepts_ = issued;
  issues_ = issued + 1;
  return schedule_.run(work, issued);
}

VectorUnit::Step AraUnit::issue() {
  for (; misfits_ != 0; misfits_ &= misfits_ - 1) {
    const Work reshuffle = reshuffle_of(std::countr_zero(misfits_), register_bits_, settings_);
    const Cycle issued = schedule_->earliest(reshuffle, std::max(cycle_ + 1, issues_));
    if (issued >= unknown) return await_reply;
    run(reshuffle, issued);
    cycle_ = issued;
    ++stats_.reshuffles;
  }
  const Cycle issued = schedule_->earliest(work_, std::max(cycle_ + 1, issues_));
  if (issued >= unknown) return await_reply;

  if (!instruction_.is_memory()) {
    if (work_.writes != 0) {
      run(work_, issued);
      return answer(cycle_, false);
    }
    cycle_ = issued;
    stage_ = Stage::result;
    return await_result();
  }

  const Span operands = schedule_->operands(work_, issued);
  const Cycle scalar_stores = l1d_.drained();
  if (std::max(operands.last, scalar_stores) >= unknown) return await_reply;
  cycle_ = std::max(issued + issue_to_address, scalar_stores);
  last_index_ = 0;
  if (instruction_.kind == Kind::load ? work_.reads != 0 : instruction_.sources[0].count != 0) {
    cycle_ = std::max(cycle_, operands.first + Sequencer::read_to_pipe + 1);
    last_index_ = operands.last + Sequencer::read_to_pipe + 1;
  }
  transfer_ = &channel_.open(instruction_.kind == Kind::store, addresses_.beat(), operands);
  stage_ = Stage::addresses;
  return generate_addresses();
}

VectorUnit::Step AraUnit::await_result() {
  if (schedule_->operands(work_, cycle_).last >= unknown) return await_reply;
  const Cycle back = run(work_, cycle_).last + 1;
  accepts_ = issues_ = back;
  return answer(back, true);
}

VectorUnit::Step AraUnit::generate_addresses() {
  const bool write = instruction_.kind == Kind::store;
  const Access access = write ? Access::write : Access::read;
  while (!addresses_.done()) {
    const Cycle room = channel_.room();
    if (room >= unknown) return await_reply;
    cycle_ = std::max(cycle_, room);
    const AddressGenerator::Request request = addresses_.next();
    Address physical = request.address;
    if (request.active && !for_kernel_) {
      ++stats_.translations;
      if (!mmu_.data_hits.hit(physical, write ? 0 : 1, cycle_) &&
          !mmu_.probe(physical, access, cycle_)) {
        return {Need::translation, access, cycle_, request.address};
      }
      mmu_.count_hits(0, 1);
    }
    send(request, physical);
  }
  close_access();
  return answer(cycle_, true);
}

VectorUnit::Step AraUnit::translated(std::optional<Address> physical, Cycle now) {
  stats_.walk_cycles += now - std::exchange(cycle_, now);
  if (physical) {
    send(addresses_.next(), *physical);
    return generate_addresses();
  }
  ++stats_.faults;
  cycle_ += settings_.translation_latency;
  close_access();
  answer(cycle_, true);
  return {.need = Need::flush, .cycle = settings_.flush};
}

// A request leaves in the cycle that its translation ends, and at most one leaves each cycle.
void AraUnit::send(const AddressGenerator::Request& request, Address physical) {
  addresses_.pass(request);
  if (addresses_.done()) cycle_ = std::max(cycle_, last_index_);
  cycle_ += std::max<Cycle>(settings_.translation_latency, 1);
  if (!request.active) return;
  channel_.request(physical, request.size, cycle_ - 1, addresses_.done());
  (for_kernel_                        ? stats_.state_bytes
   : instruction_.kind == Kind::store ? stats_.bytes_stored
                                      : stats_.bytes_loaded) += request.size;
}

void AraUnit::close_access() {
  schedule_.record(work_, *transfer_);
  accepts_ = issues_ = cycle_;
  publish_order();
}

// Scalar loads wait for vector stores, and scalar stores for vector loads too.
void AraUnit::publish_order() {
  const Cycle stores = channel_.stores_done();
  scalar_access_from = {std::max(channel_.loads_done(), stores), stores};
}

VectorUnit::Step AraUnit::answer(Cycle cycle, bool core_waits) {
  offers_ = cycle + answer_to_offer;
  unanswered_.take(cycle);
  return {.need = Need::nothing, .cycle = core_waits ? cycle : core_cycle_};
}

}  // namespace farside
