#include "components/xbgas/work_queue.h"

#include <bit>

#include "components/base/text.h"

namespace farside {
namespace {

using isa::xbgas::Action;
using isa::xbgas::Operation;

constexpr std::uint64_t most_entries = 65536;  // As rdma.queue allows.
constexpr Address setup_register = 0, doorbell_register = 8;
constexpr unsigned write_opcode = 0, write_inline_opcode = 1, read_opcode = 2, first_atomic = 3;
constexpr std::array atomics{
    Action::swap, Action::add, Action::bitwise_xor,  Action::bitwise_and,  Action::bitwise_or,
    Action::min,  Action::max, Action::min_unsigned, Action::max_unsigned, Action::compare_swap};
constexpr std::uint64_t posted_write = never;  // The token of an access that nothing waits for.

Action action_of(unsigned opcode, Bytes bytes) {
  const bool one_value = bytes <= sizeof(std::uint64_t) && std::has_single_bit(bytes);
  if (opcode >= first_atomic) return atomics.at(opcode - first_atomic);
  if (opcode == read_opcode) return one_value ? Action::load : Action::bulk_load;
  return opcode == write_opcode || !one_value ? Action::bulk_store : Action::store;
}

}  // namespace

WorkQueue::WorkQueue(const NicWiring& wiring, NodeId nodes, Sender& sender)
    : wiring_(wiring),
      timeline_(wiring.node.timeline),
      nodes_(nodes),
      sender_(sender),
      fetcher_dma_(wiring),
      reporter_dma_(wiring),
      can_fetch_(timeline_, Unit::nic),
      can_report_(timeline_, Unit::nic) {
  wiring.node.stats.push_back(&stats_);
}

void WorkQueue::start() {
  fetcher_ = run_fetcher();
  reporter_ = run_reporter();
}

// The store reaches the NIC in the next cycle, as an xBGAS operation does.
void WorkQueue::write_register(const NicRequest& request) {
  const Operation& store = request.operation;
  last_store_ = request;
  if (store.action != Action::store || store.width != sizeof store.value ||
      (store.address != setup_register && store.address != doorbell_register)) {
    return fault(store.address,
                 "the RDMA NIC takes only 8-byte stores to its registers, not this at");
  }
  storers_.push_back(request.client);
  timeline_.at<&WorkQueue::acknowledge_store>(timeline_.now() + 1, Unit::nic, this);
  if (store.address == setup_register) return set_up(store.value);
  if (store.value < rung_ || store.value - reported_ > setup_.entries) {
    return fault(setup_.ring, concat("doorbell ", store.value, " overruns the work queue at"));
  }
  ++stats_.doorbells;
  rung_ = store.value;
  can_fetch_.notify(timeline_.now() + 1);
}

void WorkQueue::acknowledge_store(std::uint64_t /*unused*/) {
  storers_.front()->acknowledged();
  storers_.pop_front();
}

void WorkQueue::set_up(Address address) {
  Setup setup;
  const bool readable =
      wiring_.space.read(address, std::as_writable_bytes(std::span(&setup, 1)), Access::read);
  if (setup_.entries != 0 || !readable || !std::has_single_bit(setup.entries) ||
      setup.entries > most_entries) {
    return fault(address, "the RDMA NIC is set up already, or cannot use the set-up at");
  }
  setup_ = setup;
}

// One fetch starts each cycle, so a burst of descriptors waits for memory once.
Task<> WorkQueue::run_fetcher() {
  while (true) {
    while (fetched_ == rung_) co_await can_fetch_.sleep();
    Extent extent = Extent::at(setup_.ring + fetched_ % setup_.entries * sizeof(Descriptor),
                               sizeof(Descriptor));
    bool allowed = fetcher_dma_.translate_quickly(extent, Access::read);
    if (!allowed) allowed = co_await fetcher_dma_.translate(extent, Access::read);
    if (!allowed) co_return fault(extent.address, "the RDMA NIC cannot read the descriptor at");
    extent.read(wiring_.space, &work_.emplace_back(*this).descriptor);
    ++stats_.descriptors;
    fetcher_dma_.start(extent, false, *this, fetched_++);
    co_await timeline_.until(timeline_.now() + 1);
  }
}

void WorkQueue::accessed(std::uint64_t token) {
  if (token == posted_write) return;
  work(token).arrived = true;
  issue();
}

void WorkQueue::issue(std::uint64_t /*unused*/) {
  for (; issued_ != fetched_ && work(issued_).arrived; ++issued_) {
    Work& next = work(issued_);
    const Descriptor& descriptor = next.descriptor;
    if (!check(descriptor)) return;
    const Action action = action_of(descriptor.opcode, descriptor.bytes);
    Operation operation{};
    operation.action = action;
    operation.width = static_cast<std::uint8_t>(is_bulk(action) ? 1 : descriptor.bytes);
    operation.address = descriptor.remote;
    operation.buffer = descriptor.local;
    operation.desired = descriptor.values[0];
    operation.value = is_bulk(action) ? descriptor.bytes
                                      : descriptor.values[action == Action::compare_swap ? 1 : 0];
    next.returns_value = action == Action::load || (is_atomic(action) && descriptor.local != 0);
    const Bytes inline_bytes = descriptor.opcode == write_inline_opcode ? descriptor.bytes : 0;
    if (!sender_.post(
            {operation, last_store_.core, last_store_.pc, last_store_.return_address, &next},
            descriptor.node, std::as_bytes(std::span(descriptor.values)).first(inline_bytes))) {
      return;
    }
  }
}

bool WorkQueue::check(const Descriptor& descriptor) {
  const auto [opcode, key, node, remote, bytes, local, values] = descriptor;
  const bool atomic = opcode >= first_atomic;
  std::string cause;
  if (opcode >= first_atomic + atomics.size() || node >= nodes_ || key >= setup_.regions.size() ||
      bytes == 0 || (opcode == write_inline_opcode && bytes > sizeof values) ||
      (atomic && bytes != sizeof(std::uint32_t) && bytes != sizeof(std::uint64_t))) {
    cause = "malformed RDMA descriptor for the remote address";
  } else if (const auto [begin, end] = setup_.regions.at(key);
             remote < begin || remote > end || bytes > end - remote) {
    cause = concat("RDMA reaches only the program's variables and the symmetric heap, not the ",
                   bytes, " bytes of node ", node, " at");
  } else if (atomic && remote % bytes != 0) {
    cause = "RDMA atomic on the misaligned address";
  }
  if (!cause.empty()) fault(remote, cause);
  return cause.empty();
}

void WorkQueue::Work::acknowledged() {
  done = true;
  queue.can_report_.notify(queue.timeline_.now());
}

void WorkQueue::Work::has_room() {
  queue.timeline_.at<&WorkQueue::issue>(queue.timeline_.now(), Unit::nic, &queue);
}

// Writes are posted and stay in order, so a value is in memory before the count that covers it.
Task<> WorkQueue::run_reporter() {
  while (true) {
    while (work_.empty() || !work_.front().done) co_await can_report_.sleep();
    for (; !work_.empty() && work_.front().done; work_.pop_front(), ++retired_) {
      const Work& first = work_.front();
      if (!first.returns_value) continue;
      const bool written =
          co_await write(first.descriptor.local, first.value, first.descriptor.bytes);
      if (!written) co_return;
    }
    ++stats_.completion_writes;
    const bool written = co_await write(setup_.count, retired_, sizeof retired_);
    if (!written) co_return;
    reported_ = retired_;
    co_await timeline_.until(timeline_.now() + 1);
  }
}

Task<bool> WorkQueue::write(Address address, std::uint64_t value, Bytes size) {
  Extent extent = Extent::at(address, size);
  bool allowed = reporter_dma_.translate_quickly(extent, Access::write);
  if (!allowed) allowed = co_await reporter_dma_.translate(extent, Access::write);
  if (allowed) {
    extent.write(wiring_.space, &value, nobody);
    reporter_dma_.start(extent, true, *this, posted_write);
  } else {
    fault(address, "the RDMA NIC cannot write a result to the local address");
  }
  co_return allowed;
}

void WorkQueue::fault(Address address, const std::string& cause) {
  wiring_.kernel.remote_fault({last_store_.core, last_store_.pc, last_store_.return_address,
                               timeline_.now(), address, cause});
}

}  // namespace farside
